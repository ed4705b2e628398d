package picture

import (
	"bytes"
	"image"
	"image/jpeg"
	"image/png"

	"github.com/kovidgoyal/imaging"
)

const (
	jpegQuality = 85
	// maxEncodedBytes is above MaxBytes because scaling a PNG of few colours gives it many.
	maxEncodedBytes = 2 * MaxBytes
	// manyPixels is where PNG's better compression starts to take seconds.
	manyPixels = 2_000_000
)

// encode makes a JPEG if it may lose detail and nothing is transparent, and otherwise a PNG. Neither has metadata.
func encode(img image.Image, lossy bool) (File, error) {
	pixels, out := imaging.AsNRGBA(img), &boundedBuffer{}
	if lossy && pixels.Opaque() {
		// Without transparency the two types are alike, and the encoder is quick only for this one.
		err := jpeg.Encode(out, (*image.RGBA)(pixels), &jpeg.Options{Quality: jpegQuality})
		return File{typeJPEG, out.written.Bytes()}, err
	}
	var encoder png.Encoder
	if area(pixels.Rect.Size()) > manyPixels {
		encoder.CompressionLevel = png.BestSpeed
	}
	err := encoder.Encode(out, pixels)
	return File{typePNG, out.written.Bytes()}, err
}

type boundedBuffer struct{ written bytes.Buffer }

func (b *boundedBuffer) Write(p []byte) (int, error) {
	if b.written.Len()+len(p) > maxEncodedBytes {
		return 0, ErrTooComplex
	}
	return b.written.Write(p)
}
