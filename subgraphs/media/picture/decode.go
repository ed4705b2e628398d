package picture

import (
	"bytes"
	"context"
	"image"
	"image/draw"
	"io"
	"math"

	"golang.org/x/image/webp"
)

// decode gives the image as it first appears. It decodes the other frames only to find damage.
func (s *source) decode(ctx context.Context) (image.Image, error) {
	var first image.Image
	for i, frame := range s.frames {
		decoded, err := formats[s.mediaType].decode(cancellable{ctx, bytes.NewReader(frame.file)})
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		if err != nil {
			return nil, damaged(err)
		}
		if i == 0 {
			first = decoded
		}
	}
	if place := s.frames[0]; place.size != s.size {
		canvas := image.NewNRGBA(image.Rectangle{Max: s.size})
		draw.Draw(canvas, image.Rectangle{Max: place.size}.Add(place.offset), first, first.Bounds().Min, draw.Src)
		return canvas, nil
	}
	return first, nil
}

// cancellable stops a decoder whose client has gone.
type cancellable struct {
	ctx context.Context
	io.Reader
}

func (c cancellable) Read(p []byte) (int, error) {
	if err := c.ctx.Err(); err != nil {
		return 0, err
	}
	return c.Reader.Read(p)
}

// decodeWebP corrects the library's colours. A lossy WebP's samples run from 16 to 235 or 240, as in video, but it
// hands them over in a type that is read as JPEG's 0 to 255. Black and white would both come out grey.
func decodeWebP(file io.Reader) (image.Image, error) {
	decoded, err := webp.Decode(file)
	switch lossy := decoded.(type) {
	case *image.YCbCr:
		widenRange(lossy)
	case *image.NYCbCrA:
		widenRange(&lossy.YCbCr)
	}
	return decoded, err
}

func widenRange(img *image.YCbCr) {
	stretch(img.Y, 16, 0, 255.0/219)
	stretch(img.Cb, 128, 128, 255.0/224)
	stretch(img.Cr, 128, 128, 255.0/224)
}

// stretch moves the value from to the value to, and scales the others around it.
func stretch(samples []byte, from, to, scale float64) {
	var stretched [256]byte
	for value := range stretched {
		stretched[value] = byte(min(255, max(0, math.Round((float64(value)-from)*scale+to))))
	}
	for i, value := range samples {
		samples[i] = stretched[value]
	}
}
