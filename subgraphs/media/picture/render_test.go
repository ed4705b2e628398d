package picture

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"image"
	"image/color"
	"image/gif"
	"image/jpeg"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"madang/internal/imagetest"
)

func TestEveryOrientationComesOutUprightWithoutItsPosition(t *testing.T) {
	t.Parallel()
	// Each is how a camera stores a picture whose quarters are red, green, blue and white.
	for number, stored := range map[int][]color.NRGBA{
		1: {red, green, blue, white}, 2: {green, red, white, blue}, 3: {white, blue, green, red}, 4: {blue, white, red, green},
		5: {red, blue, green, white}, 6: {green, white, red, blue}, 7: {white, green, blue, red}, 8: {blue, red, white, green},
	} {
		t.Run(fmt.Sprint(number), func(t *testing.T) {
			img := quarters(96, 64, stored...)
			if number >= 5 {
				img = quarters(64, 96, stored...)
			}
			for _, file := range [][]byte{
				imagetest.JPEG(img, imagetest.ExifSegment(number)),
				pngOf(t, img, pngChunk("eXIf", imagetest.Exif(binary.LittleEndian, number))),
			} {
				made := process(t, file)
				assert.Equal(t, image.Pt(96, 64), sizeOf(t, made.Full))
				assertAllShow(t, made, red, green, blue, white)
			}
		})
	}
}

// MADANG_TEST_PHOTOS names a folder of JPEGs that are one picture in different orientations.
func TestPhotosOfOnePictureComeOutAlike(t *testing.T) {
	t.Parallel()
	folder := os.Getenv("MADANG_TEST_PHOTOS")
	if folder == "" {
		t.Skip("MADANG_TEST_PHOTOS is not set")
	}
	paths, err := filepath.Glob(filepath.Join(folder, "*.jpg"))
	require.NoError(t, err)
	require.Greater(t, len(paths), 1)
	var first []byte
	for _, path := range paths {
		file, err := os.ReadFile(path)
		require.NoError(t, err)
		thumbnail, err := jpeg.Decode(bytes.NewReader(process(t, file).Thumbnail.Data))
		require.NoError(t, err)
		brightness := thumbnail.(*image.YCbCr).Y
		if first == nil {
			first = brightness
		}
		require.Len(t, brightness, len(first), path)
		difference := 0
		for i, value := range brightness {
			difference += int(max(value, first[i]) - min(value, first[i]))
		}
		assert.Less(t, difference/len(first), 4, path)
	}
}

func TestSizes(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		file                    []byte
		full, thumbnail, avatar image.Point
	}{
		"wide":        {imagetest.JPEG(quarters(3200, 400, red, green, blue, white)), image.Pt(2560, 320), image.Pt(480, 60), image.Pt(160, 160)},
		"on its side": {imagetest.JPEG(quarters(200, 3200, green, white, red, blue), imagetest.ExifSegment(6)), image.Pt(2560, 160), image.Pt(480, 30), image.Pt(160, 160)},
		"wide GIF":    {gifOf(t, image.Pt(5120, 128), quarters(5120, 128, red, green, blue, white)), image.Pt(2560, 64), image.Pt(480, 12), image.Pt(64, 64)},
		"ordinary":    {pngOf(t, quarters(600, 800, red, green, blue, white)), image.Pt(600, 800), image.Pt(360, 480), image.Pt(160, 160)},
		"small":       {pngOf(t, quarters(100, 64, red, green, blue, white)), image.Pt(100, 64), image.Pt(100, 64), image.Pt(64, 64)},
	} {
		t.Run(name, func(t *testing.T) {
			made := process(t, c.file)
			assert.Equal(t, []image.Point{c.full, c.thumbnail, c.avatar}, []image.Point{sizeOf(t, made.Full), sizeOf(t, made.Thumbnail), sizeOf(t, made.Avatar)})
			assertQuarters(t, made.Full, red, green, blue, white)
			assertQuarters(t, made.Avatar, red, green, blue, white)
		})
	}
	assert.Equal(t, image.Pt(480, 1), sizeOf(t, process(t, pngOf(t, flat(9000, 1, red))).Thumbnail))
}

func TestTallScreenshotKeepsEveryPixel(t *testing.T) {
	t.Parallel()
	screenshot := quarters(100, 20_000, red, green, blue, white)
	made := process(t, pngOf(t, screenshot, pngChunk("tEXt", secret)))
	assert.True(t, bytes.Equal(pngOf(t, screenshot), made.Full.Data))
	assert.Equal(t, image.Pt(2, 480), sizeOf(t, made.Thumbnail))
}

func TestTransparencyIsKept(t *testing.T) {
	t.Parallel()
	faint := color.NRGBA{30, 30, 220, 128}
	for _, width := range []int{64, 3000} {
		assertAllShow(t, process(t, pngOf(t, quarters(width, 64, none, red, faint, none))), none, red, faint, none)
	}
	assertAllShow(t, process(t, gifOf(t, image.Pt(64, 64), quarters(64, 64, none, red, blue, none))), none, red, blue, none)
	for _, size := range []image.Point{{64, 64}, {3000, 64}} {
		assertAllShow(t, process(t, webpFile(webpHasAlpha, size, flatWebP(size, faint))), faint)
	}
}

func TestLosslessWebPWithoutAHeaderOfFlagsStillDeclaresItsTransparency(t *testing.T) {
	t.Parallel()
	size := image.Pt(64, 64)
	pixels := flatWebP(size, none)
	made := process(t, appendWebPChunk(nil, "RIFF", slices.Concat([]byte("WEBP"), pixels)))
	assert.Equal(t, webpFile(webpHasAlpha, size, pixels), made.Full.Data)
}

func TestMetadataIsDroppedWhereverItIs(t *testing.T) {
	t.Parallel()
	img, size := flat(32, 32, red), image.Pt(32, 32)
	plainGIF := gifOf(t, size, img)
	piece := slices.Concat([]byte{byte(len(secret))}, secret, []byte{0})
	for name, file := range map[string][]byte{
		"JPEG": imagetest.JPEG(img, imagetest.ExifSegment(1), imagetest.Segment(0xfe, secret), imagetest.Segment(0xed, secret), imagetest.ProfileSegment(secret)),
		"PNG":  pngOf(t, img, pngChunk("iTXt", secret), pngChunk("prVt", secret), pngChunk("gAMA", secret), pngProfile(t, secret)),
		"GIF":  slices.Insert(plainGIF, len(plainGIF)-1, slices.Concat([]byte("\x21\xfe"), piece, []byte("\x21\xff\x0bXMP DataXMP"), piece)...),
		"WebP": webpFile(0x2c, size, appendWebPChunk(nil, "ICCP", secret), flatWebP(size, red),
			appendWebPChunk(nil, "EXIF", imagetest.Exif(binary.LittleEndian, 1)), appendWebPChunk(nil, "XMP ", secret)),
	} {
		// Phones put a video after a photo's end.
		t.Run(name, func(t *testing.T) { assertAllShow(t, process(t, append(file, secret...)), red) })
	}
}

func TestAnimationKeepsItsFramesAndHasAStillThumbnail(t *testing.T) {
	t.Parallel()
	size, half := image.Pt(3000, 64), image.Pt(1500, 64)
	right := flat(size.X, size.Y, red).SubImage(image.Rect(half.X, 0, size.X, size.Y))
	whole := []image.Image{quarters(size.X, size.Y, none, red, none, red), quarters(size.X, size.Y, blue, none, none, none)}
	cleanGIF, cleanPNG := gifOf(t, size, right, whole[1]), apngOf(t, whole)
	webpWith := func(chunk []byte) []byte {
		return webpFile(webpAnimated|webpHasAlpha, size, webpLoop,
			webpFrame(image.Pt(half.X, 0), half, flatWebP(half, red), chunk), webpFrame(image.Point{}, size, flatWebP(size, blue)), chunk)
	}
	for name, c := range map[string]struct{ file, want []byte }{
		"GIF":  {slices.Concat(cleanGIF, secret), cleanGIF},
		"APNG": {apngOf(t, whole, pngChunk("tEXt", secret)), cleanPNG},
		"WebP": {webpWith(appendWebPChunk(nil, "XMP ", secret)), webpWith(nil)},
	} {
		t.Run(name, func(t *testing.T) {
			made := process(t, c.file)
			assert.Equal(t, c.want, made.Full.Data)
			assert.Len(t, reread(t, made.Thumbnail).frames, 1)
			assertAllShow(t, made, none, red, none, red)
		})
	}
	animation, err := gif.DecodeAll(bytes.NewReader(process(t, cleanGIF).Full.Data))
	require.NoError(t, err)
	assert.Equal(t, []int{10, 11}, animation.Delay)
	assert.Equal(t, 3, animation.LoopCount)
}
