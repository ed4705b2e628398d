package picture

import (
	"bytes"
	"compress/zlib"
	"encoding/base64"
	"encoding/binary"
	"image"
	"image/color"
	"image/draw"
	"image/gif"
	"image/png"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"madang/internal/imagetest"
)

var (
	red, green  = color.NRGBA{220, 30, 30, 255}, color.NRGBA{30, 200, 30, 255}
	blue, white = color.NRGBA{30, 30, 220, 255}, color.NRGBA{255, 255, 255, 255}
	black, none = color.NRGBA{A: 255}, color.NRGBA{}
	secret      = []byte(imagetest.Secret)
)

// quarters has the four colours in reading order.
func quarters(width, height int, colors ...color.NRGBA) *image.NRGBA {
	img := image.NewNRGBA(image.Rect(0, 0, width, height))
	for y := range height {
		if row := img.Pix[y*img.Stride:]; y > 0 && 2*y/height == 2*(y-1)/height {
			copy(row[:img.Stride], img.Pix[(y-1)*img.Stride:])
			continue
		}
		for x := range width {
			img.SetNRGBA(x, y, colors[2*y/height*2+2*x/width])
		}
	}
	return img
}

func flat(width, height int, c color.NRGBA) *image.NRGBA { return quarters(width, height, c, c, c, c) }

// pngOf puts the chunks after the header.
func pngOf(t testing.TB, img image.Image, chunks ...[]byte) []byte {
	var file bytes.Buffer
	require.NoError(t, png.Encode(&file, img))
	return slices.Insert(file.Bytes(), pngHeaderEnd, slices.Concat(chunks...)...)
}

func pngChunk(name string, body []byte) []byte { return appendPNGChunk(nil, name, body) }

func pngProfile(t testing.TB, profile []byte) []byte {
	body := bytes.NewBufferString(imagetest.Secret + "\x00\x00")
	compressor := zlib.NewWriter(body)
	_, err := compressor.Write(profile)
	require.NoError(t, err)
	require.NoError(t, compressor.Close())
	return pngChunk("iCCP", body.Bytes())
}

// claimingPNG has a header that says more than its pixels do.
func claimingPNG(t testing.TB, width, height uint32, depth, interlace byte) []byte {
	header := append(numbers(width, height), depth, 6, 0, 0, interlace)
	return slices.Concat([]byte(pngSignature), pngChunk("IHDR", header), pngOf(t, flat(1, 1, none))[pngHeaderEnd:])
}

func numbers(values ...uint32) (data []byte) {
	for _, value := range values {
		data = binary.BigEndian.AppendUint32(data, value)
	}
	return data
}

func apngOf(t testing.TB, frames []image.Image, chunks ...[]byte) []byte {
	file := slices.Concat(pngOf(t, frames[0], chunks...)[:pngHeaderEnd+len(slices.Concat(chunks...))], pngChunk("acTL", numbers(uint32(len(frames)), 0)))
	sequence := uint32(0)
	for i, frame := range frames {
		size := frame.Bounds().Size()
		file = appendPNGChunk(file, "fcTL", append(numbers(sequence, uint32(size.X), uint32(size.Y), 0, 0), 0, 1, 0, 10, 0, 0))
		_, pixels, _, err := nextPNGChunk(pngOf(t, frame)[pngHeaderEnd:])
		require.NoError(t, err)
		if sequence++; i == 0 {
			file = appendPNGChunk(file, "IDAT", pixels)
		} else {
			file = appendPNGChunk(file, "fdAT", append(numbers(sequence), pixels...))
			sequence++
		}
	}
	return appendPNGChunk(file, "IEND", nil)
}

func gifOf(t testing.TB, screen image.Point, frames ...image.Image) []byte {
	palette := color.Palette{none, red, green, blue, white}
	animation := &gif.GIF{LoopCount: 3, Config: image.Config{ColorModel: palette, Width: screen.X, Height: screen.Y}}
	for i, frame := range frames {
		paletted := image.NewPaletted(frame.Bounds(), palette)
		draw.Draw(paletted, frame.Bounds(), frame, frame.Bounds().Min, draw.Src)
		animation.Image, animation.Delay = append(animation.Image, paletted), append(animation.Delay, 10+i)
	}
	var file bytes.Buffer
	require.NoError(t, gif.EncodeAll(&file, animation))
	return file.Bytes()
}

// repeatedGIF has so many frames of one pixel.
func repeatedGIF(t testing.TB, screen image.Point, frames int) []byte {
	one := gifOf(t, screen, flat(1, 1, red))
	start := bytes.Index(one, []byte(gifControl))
	return slices.Concat(one[:start], bytes.Repeat(one[start:len(one)-1], frames), []byte{gifTrailer})
}

// flatWebP is the chunk of a lossless image. Each of its five codes has one symbol, so its pixels take no bits.
func flatWebP(size image.Point, c color.NRGBA) []byte {
	data, at := make([]byte, 13), 0
	put := func(value, bits int) {
		for i := range bits {
			data[at/8] |= byte(value>>i&1) << (at % 8)
			at++
		}
	}
	put(0x2f, 8)
	put(size.X-1, 14)
	put(size.Y-1, 14)
	put(1, 7) // It may have alpha, and has no transform, cache or further codes.
	for _, symbol := range []byte{c.G, c.R, c.B, c.A, 0} {
		put(0b101|int(symbol)<<3, 11)
	}
	return appendWebPChunk(nil, "VP8L", data)
}

func webpFrame(offset, size image.Point, chunks ...[]byte) []byte {
	var header []byte
	for _, number := range []int{offset.X / 2, offset.Y / 2, size.X - 1, size.Y - 1, 100} {
		header = append(header, byte(number), byte(number>>8), byte(number>>16))
	}
	return appendWebPChunk(nil, "ANMF", slices.Concat(header, []byte{0}, slices.Concat(chunks...)))
}

var webpLoop = appendWebPChunk(nil, "ANIM", make([]byte, webpLoopLength))

// lossyWebP is 32 by 16, with a white left half and a black right half. It came from libwebp, as Go has no encoder.
func lossyWebP(t testing.TB) []byte {
	file, err := base64.StdEncoding.DecodeString("UklGRjIAAABXRUJQVlA4ICYAAABQAgCdASogABAALiUYjEYREREBABIlpAAD2UAA/v7doD/4flAAAA==")
	require.NoError(t, err)
	return file
}

// cmykJPEG is one block of one colour, in which each ink is full or absent. It is inverted, as Adobe's programs do.
func cmykJPEG(inks color.CMYK, segments ...[]byte) []byte {
	// Each code for the length of a block's mean is that length, in four bits. The only other code ends a block.
	means, others := make([]byte, 17), make([]byte, 18)
	means[4], others[0], others[1] = 12, 0x10, 1
	var bits uint64
	for _, ink := range []byte{inks.C, inks.M, inks.Y, inks.K} {
		mean := uint64(0b11111_11000) // 1016
		if ink > 127 {
			mean = 0 // -1023
		}
		bits = bits<<15 | 10<<11 | mean<<1
	}
	scan := bytes.ReplaceAll(binary.BigEndian.AppendUint64(nil, bits<<4|0xf), []byte{0xff}, []byte{0xff, 0})
	return slices.Concat([]byte{0xff, 0xd8}, slices.Concat(segments...),
		imagetest.Segment(0xee, []byte("Adobe\x00\x64\x00\x00\x00\x00\x00")),
		imagetest.Segment(0xdb, append([]byte{0}, bytes.Repeat([]byte{1}, 64)...)),
		imagetest.Segment(markerBaseline, []byte{8, 0, 8, 0, 8, 4, 1, 0x11, 0, 2, 0x11, 0, 3, 0x11, 0, 4, 0x11, 0}),
		imagetest.Segment(0xc4, slices.Concat(means, []byte{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11}, others)),
		imagetest.Segment(markerScan, []byte{4, 1, 0, 2, 0, 3, 0, 4, 0, 0, 63, 0}), scan, []byte{0xff, markerEnd})
}

func try(t testing.TB, file []byte) (*Picture, error) {
	return NewProcessor().Process(t.Context(), bytes.NewReader(file), int64(len(file)))
}

// process also checks what must hold for every picture.
func process(t *testing.T, file []byte) *Picture {
	t.Helper()
	made, err := try(t, file)
	require.NoError(t, err)
	assert.Equal(t, image.Pt(made.Width, made.Height), sizeOf(t, made.Full))
	for _, served := range []File{made.Full, made.Thumbnail, made.Avatar} {
		assert.False(t, bytes.Contains(served.Data, secret), "a %s has metadata", served.Type)
	}
	return made
}

func reread(t *testing.T, file File) *source {
	t.Helper()
	s, err := inspect(file.Data)
	require.NoError(t, err)
	require.Equal(t, file.Type, s.mediaType)
	require.Equal(t, upright, s.orientation)
	return s
}

func sizeOf(t *testing.T, file File) image.Point { return reread(t, file).size }

// assertQuarters looks at the middle of each quarter, and allows for JPEG's loss.
func assertQuarters(t *testing.T, file File, want ...color.NRGBA) {
	t.Helper()
	img, err := reread(t, file).decode(t.Context())
	require.NoError(t, err)
	size := img.Bounds().Size()
	for i, c := range want {
		got := color.NRGBAModel.Convert(img.At(size.X*(1+i%2*2)/4, size.Y*(1+i/2*2)/4)).(color.NRGBA)
		assert.InDeltaSlice(t, []byte{c.R, c.G, c.B, c.A}, []byte{got.R, got.G, got.B, got.A}, 4, "quarter %d of a %s is %v, not %v", i, file.Type, got, c)
	}
}

func assertAllShow(t *testing.T, made *Picture, want ...color.NRGBA) {
	t.Helper()
	for _, file := range []File{made.Full, made.Thumbnail, made.Avatar} {
		assertQuarters(t, file, want...)
	}
}
