package picture

import (
	"image"
)

const (
	// maxSide keeps the scaler's tables small for an image that is a single line of pixels.
	maxSide = 500_000
	// maxProfileBytes is above the size of the colour profiles that printers use.
	maxProfileBytes = 4 << 20
)

// source is what a file's structure says, before any of its pixels is decoded.
type source struct {
	mediaType   string
	size        image.Point
	orientation orientation
	// profile is an ICC colour profile, or nil.
	profile []byte
	// frames starts with the one that is shown first.
	frames []frame
	// clean is the file without its metadata. Only an animation's has the profile. A JPEG has none.
	clean []byte
	// bytesPerPixel is the memory that the decoder takes.
	bytesPerPixel float64
	// lossy means that JPEG suits it.
	lossy bool
}

// frame is made into a still file of its own. So one decoder serves stills and animations, and holds one frame at a time.
type frame struct {
	file         []byte
	offset, size image.Point
}

func inspect(file []byte) (*source, error) {
	mediaType, err := mediaTypeOf(file)
	if err != nil {
		return nil, err
	}
	s := &source{mediaType: mediaType}
	if err := formats[mediaType].inspect(s, file); err != nil {
		return nil, err
	}
	if len(s.frames) == 0 {
		return nil, damaged("it has no pixels")
	}
	if s.isAnimated() {
		s.orientation = upright // Its frames are served as they are.
	}
	return s, nil
}

func (s *source) setSize(width, height int) error {
	if width <= 0 || height <= 0 {
		return damaged("it has no size")
	}
	if width > maxSide || height > maxSide || int64(width)*int64(height) > MaxPixels {
		return ErrTooManyPixels
	}
	s.size = image.Pt(width, height)
	return nil
}

// addFrame applies the limits at each frame, so that a file is refused without being read to its end.
func (s *source) addFrame(file []byte, offset, size image.Point) error {
	if min(offset.X, offset.Y) < 0 || min(size.X, size.Y) <= 0 || size.X > s.size.X-offset.X || size.Y > s.size.Y-offset.Y {
		return damaged("a frame lies outside the image")
	}
	s.frames = append(s.frames, frame{file, offset, size})
	switch {
	case len(s.frames) > MaxFrames:
		return ErrTooManyFrames
	case int64(len(s.frames))*area(s.size) > MaxPixels:
		return ErrTooManyPixels
	}
	return nil
}

func (s *source) isAnimated() bool { return len(s.frames) > 1 }

// scaledSize is the size to serve, before the image is turned upright.
func (s *source) scaledSize() image.Point {
	switch {
	case s.isAnimated():
		return s.size
	case s.orientation.swapsSides():
		return fit(s.size, image.Pt(maxSide, maxWidth))
	}
	return fit(s.size, image.Pt(maxWidth, maxSide))
}

// fit scales a size down, if it has to, until it is within a box.
func fit(size, box image.Point) image.Point {
	scale := min(1, float64(box.X)/float64(size.X), float64(box.Y)/float64(size.Y))
	return image.Pt(max(1, int(float64(size.X)*scale+0.5)), max(1, int(float64(size.Y)*scale+0.5)))
}

func area(size image.Point) int64 { return int64(size.X) * int64(size.Y) }
