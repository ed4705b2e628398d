package picture

import (
	"context"
	"image"

	"github.com/kovidgoyal/imaging"
)

// render makes the files to serve. It scales first, so that the other steps have fewer pixels to work on.
func (s *source) render(ctx context.Context) (*Picture, error) {
	img, err := s.decode(ctx)
	if err != nil {
		return nil, err
	}
	table := tableFor(s.profile, img)
	if inks, ok := img.(*image.CMYK); ok {
		img, table = table.convertCMYK(inks), nil
	}
	// The scaler is much quicker along rows than along columns. With the turn between its two passes, both go
	// along rows for a photo that lies on its side.
	size := s.scaledSize()
	img = scale(img, image.Pt(size.X, s.size.Y))
	if s.orientation != upright {
		img = turns[s.orientation](img)
	}
	if s.orientation.swapsSides() {
		size.X, size.Y = size.Y, size.X
	}
	img = scale(img, size)
	if table != nil {
		converted := imaging.AsNRGBA(img)
		table.convertRGB(converted)
		img = converted
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	made := &Picture{Width: size.X, Height: size.Y, Full: File{s.mediaType, s.clean}}
	if !s.isAnimated() && (table != nil || !s.keepsItsShape()) {
		if made.Full, err = encode(img, s.lossy); err != nil {
			return nil, err
		}
	}
	thumbnail := scale(img, fit(size, image.Pt(thumbnailSide, thumbnailSide)))
	if made.Thumbnail, err = encode(thumbnail, true); err != nil {
		return nil, err
	}
	if shortSide(thumbnail) >= avatarSide {
		img = thumbnail // It has all the detail that an avatar can show.
	}
	side := shortSide(img)
	made.Avatar, err = encode(scale(imaging.CropCenter(img, side, side), image.Pt(min(side, avatarSide), min(side, avatarSide))), true)
	return made, err
}

// keepsItsShape reports whether the clean file can be served, provided that its colours need no converting.
func (s *source) keepsItsShape() bool {
	return s.clean != nil && s.orientation == upright && s.scaledSize() == s.size
}

// memory is the most that render holds, with the file and all that inspect has made of it.
func (s *source) memory(fileSize int64) int64 {
	const (
		// blockSide is what decoders round each side up to, at most.
		blockSide = 32
		// fixed is for the colour table, the codecs' buffers and the small images.
		fixed = 16 << 20
		// perLine is for the scaler's weights.
		perLine    = 256
		fileCopies = 5
	)
	scaled := s.scaledSize()
	total := int64(s.bytesPerPixel*float64(area(s.size.Add(image.Pt(blockSide, blockSide))))) * int64(len(s.frames))
	// The scaler does the width first, and keeps that as an image. The avatar may be cut from the full image.
	pixels := int64(thumbnailSide*max(scaled.X, scaled.Y)) + area(scaled)/3
	if scaled != s.size {
		pixels += int64(scaled.X)*int64(s.size.Y) + area(scaled)
	}
	if s.orientation != upright {
		pixels += int64(scaled.X) * int64(s.size.Y)
	}
	if s.frames[0].size != s.size {
		pixels += area(s.size)
	}
	if s.profile != nil || !s.keepsItsShape() {
		pixels += area(scaled)
		total += 2 * min(4*area(scaled), maxEncodedBytes) // The encoder's buffer grows by doubling.
	}
	return total + 4*pixels + perLine*int64(s.size.X+s.size.Y) + fileCopies*fileSize + fixed
}

func scale(img image.Image, to image.Point) image.Image {
	from := img.Bounds().Size()
	if from == to {
		return img
	}
	filter := imaging.Hermite // It is sharper than a linear filter, and reads half as many pixels as a cubic one.
	if from.X >= 4*to.X {
		filter = imaging.Box // A plain average looks as good at this ratio.
	}
	// The library has a variant for opaque images, which is slower: it reads its own result back pixel by pixel.
	return imaging.Resize(img, to.X, to.Y, filter)
}

func shortSide(img image.Image) int { return min(img.Bounds().Dx(), img.Bounds().Dy()) }
