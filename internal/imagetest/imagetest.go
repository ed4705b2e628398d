// Package imagetest makes image files as cameras do, for tests and the benchmark.
package imagetest

import (
	"bytes"
	"encoding/binary"
	"image"
	"image/jpeg"
	"math/rand/v2"
	"mime/multipart"
	"slices"
)

// Secret stands for a position in the metadata that this package writes. No served image may have it.
const Secret = "37.5665N 126.9780E"

// Photo is a JPEG from a phone that was held upright: it lies on its side, and its colours are Display P3. The
// size is the sensor's. Its grain makes it as large as a real one, at about 3 MB for 12 megapixels.
func Photo(width, height int) []byte {
	img := image.NewYCbCr(image.Rect(0, 0, width, height), image.YCbCrSubsampleRatio420)
	grain := rand.NewPCG(1, 2)
	for i := range img.Y {
		x, y := i%img.YStride, i/img.YStride
		img.Y[i] = byte(30 + 120*x/width + 60*((x/97+y/61)%2) + int(grain.Uint64()%16))
	}
	for i := range img.Cb {
		img.Cb[i], img.Cr[i] = byte(80+96*i/len(img.Cb)), byte(80+96*(i%img.CStride)/img.CStride)
	}
	return JPEG(img, ExifSegment(6), ProfileSegment(DisplayP3()))
}

// JPEG encodes an image, with the segments at its start.
func JPEG(img image.Image, segments ...[]byte) []byte {
	var file bytes.Buffer
	if err := jpeg.Encode(&file, img, &jpeg.Options{Quality: 90}); err != nil {
		panic(err) // The image is too large for the format.
	}
	return slices.Insert(file.Bytes(), 2, slices.Concat(segments...)...)
}

// Segment is a part of a JPEG.
func Segment(marker byte, body []byte) []byte {
	return append(binary.BigEndian.AppendUint16([]byte{0xff, marker}, uint16(len(body)+2)), body...)
}

// ExifSegment is Exif for a JPEG.
func ExifSegment(orientation int) []byte {
	return Segment(0xe1, append([]byte("Exif\x00\x00"), Exif(binary.BigEndian, orientation)...))
}

// ProfileSegment is a colour profile for a JPEG.
func ProfileSegment(profile []byte) []byte {
	return Segment(0xe2, append([]byte("ICC_PROFILE\x00\x01\x01"), profile...))
}

// Exif has an orientation, and Secret as the image's description.
func Exif(order binary.ByteOrder, orientation int) []byte {
	const description, orientationTag, text, short, textOffset = 0x010e, 0x0112, 2, 3, 38
	data := []byte("MM")
	if order == binary.LittleEndian {
		data = []byte("II")
	}
	return append(appendAll(data, order, uint16(42), uint32(8), uint16(2),
		uint16(description), uint16(text), uint32(len(Secret)+1), uint32(textOffset),
		uint16(orientationTag), uint16(short), uint32(1), uint16(orientation), uint16(0), uint32(0),
	), Secret+"\x00"...)
}

// Form is the body of a request that uploads a file.
func Form(file []byte) (contentType string, body []byte) {
	var out bytes.Buffer
	form := multipart.NewWriter(&out)
	part, _ := form.CreateFormFile("file", "photo.jpg") // A buffer takes every write.
	_, _ = part.Write(file)
	_ = form.Close()
	return form.FormDataContentType(), out.Bytes()
}

func appendAll(data []byte, order binary.ByteOrder, values ...any) []byte {
	for _, value := range values {
		var err error
		if data, err = binary.Append(data, order, value); err != nil {
			panic(err) // The value has no fixed size.
		}
	}
	return data
}
