package picture

import (
	"bytes"
	"encoding/binary"
	"image"
	"image/color"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"madang/internal/imagetest"
)

// The same four colours in both spaces, by Little CMS.
var (
	inP3   = []color.NRGBA{{200, 80, 60, 255}, {90, 170, 80, 255}, {70, 100, 200, 255}, {128, 128, 128, 255}}
	inSRGB = []color.NRGBA{{216, 69, 50, 255}, {52, 172, 66, 255}, {61, 101, 207, 255}, {128, 128, 128, 255}}
)

func TestDisplayP3BecomesTheSameColoursInSRGB(t *testing.T) {
	t.Parallel()
	img, profile := quarters(64, 64, inP3...), imagetest.DisplayP3()
	halves := [][]byte{imagetest.ProfileSegment(profile[:100]), imagetest.ProfileSegment(profile[100:])}
	assertAllShow(t, process(t, imagetest.JPEG(img, halves...)), inSRGB...)
	assertAllShow(t, process(t, pngOf(t, img, pngProfile(t, profile))), inSRGB...)
	size := image.Pt(64, 64)
	assertAllShow(t, process(t, webpFile(webpHasProfile, size, appendWebPChunk(nil, "ICCP", profile), flatWebP(size, inP3[0]))), inSRGB[0])
}

func TestAnimationKeepsItsProfile(t *testing.T) {
	t.Parallel()
	img := quarters(64, 64, inP3...)
	made := process(t, apngOf(t, []image.Image{img, img}, pngProfile(t, imagetest.DisplayP3())))
	assert.Equal(t, imagetest.DisplayP3(), reread(t, made.Full).profile)
	assertQuarters(t, made.Full, inP3...)
	assertQuarters(t, made.Thumbnail, inSRGB...)
}

func TestGreyProfileIsApplied(t *testing.T) {
	t.Parallel()
	img := &image.Gray{Pix: bytes.Repeat([]byte{128}, 64), Stride: 8, Rect: image.Rect(0, 0, 8, 8)}
	linear := imagetest.Profile("mntr", "GRAY", "XYZ ", map[string][]byte{"kTRC": imagetest.Tag("curv", numbers(0))})
	assertAllShow(t, process(t, imagetest.JPEG(img, imagetest.ProfileSegment(linear))), color.NRGBA{188, 188, 188, 255})
}

func TestCMYKKeepsItsColours(t *testing.T) {
	t.Parallel()
	assertAllShow(t, process(t, cmykJPEG(color.CMYK{M: 255, Y: 255})), color.NRGBA{255, 0, 0, 255})
	assertAllShow(t, process(t, cmykJPEG(color.CMYK{K: 255})), black)

	// A press whose cyan prints a middle grey, and whose magenta and yellow print nothing.
	var ramp, corners []byte
	for level := range 256 {
		ramp = append(ramp, byte(level))
	}
	for corner := range 16 {
		cyan, key := corner>>3, corner&1
		corners = append(corners, byte((255-127*cyan)*(1-key)), 128, 128)
	}
	table := imagetest.Tag("mft1", []byte{4, 3, 2, 0}, imagetest.Fixed(1, 0, 0, 0, 1, 0, 0, 0, 1), bytes.Repeat(ramp, 4), corners, bytes.Repeat(ramp, 3))
	press := imagetest.ProfileSegment(imagetest.Profile("prtr", "CMYK", "Lab ", map[string][]byte{"A2B0": table}))
	assertAllShow(t, process(t, cmykJPEG(color.CMYK{C: 255}, press)), color.NRGBA{119, 119, 119, 255})
	assertAllShow(t, process(t, cmykJPEG(color.CMYK{M: 255}, press)), white)
	assertAllShow(t, process(t, cmykJPEG(color.CMYK{K: 255}, press)), black)
}

func TestLossyWebPKeepsItsBlackAndWhite(t *testing.T) {
	t.Parallel()
	made := process(t, lossyWebP(t))
	assert.Equal(t, typeWebP, made.Full.Type)
	assertAllShow(t, made, white, black, white, black)
}

func TestProfileThatWouldTakeTooMuchToReadIsIgnored(t *testing.T) {
	t.Parallel()
	honest, huge := imagetest.DisplayP3(), numbers(1<<32-1)
	with := func(tag []byte) []byte {
		return imagetest.Profile("mntr", "RGB ", "XYZ ", map[string][]byte{"rTRC": tag})
	}
	for name, profile := range map[string][]byte{
		"tags":         slices.Concat(honest[:128], huge, honest[132:]),
		"a tag":        slices.Concat(honest[:140], huge, honest[144:]),
		"a curve":      with(imagetest.Tag("curv", huge)),
		"inner curve":  with(imagetest.Tag("mAB ", make([]byte, 24), imagetest.Tag("curv", huge))),
		"translations": with(imagetest.Tag("mluc", huge, numbers(12))),

		"a grid of empty samples":   with(imagetest.Tag("mAB ", []byte{4, 3, 0, 0}, numbers(0, 0, 0, 32, 0), huge, make([]byte, 16))),
		"a long curve":              with(imagetest.Tag("curv", numbers(5000), make([]byte, 10_000))),
		"a long inner curve":        with(imagetest.Tag("mAB ", make([]byte, 24), imagetest.Tag("curv", numbers(5000), make([]byte, 10_000)))),
		"a table's long curves":     with(imagetest.Tag("mft2", []byte{3, 3, 2, 0}, make([]byte, 36), numbers(2<<16|5000))),
		"many channels":             with(imagetest.Tag("mft1", []byte{200, 3, 2, 0}, make([]byte, 36))),
		"translations that overlap": with(imagetest.Tag("mluc", numbers(3000, 12), bytes.Repeat(numbers(0, 36_000, 0), 3000))),
	} {
		if assert.False(t, isSafeToRead(profile), name) {
			assertAllShow(t, process(t, imagetest.JPEG(flat(16, 16, red), imagetest.ProfileSegment(profile))), red)
		}
	}
}

func TestProfileWithAGridAndCurvesOfTheUsualSizesIsApplied(t *testing.T) {
	t.Parallel()
	var ramp []byte
	for point := range 4096 {
		ramp = binary.BigEndian.AppendUint16(ramp, uint16(point*0xffff/4095))
	}
	// Every colour is a middle grey.
	grid := slices.Concat([]byte{2, 2, 2}, make([]byte, 13), []byte{1, 0, 0, 0}, bytes.Repeat([]byte{128}, 8*3))
	curves := bytes.Repeat(imagetest.Tag("curv", numbers(4096), ramp), 3)
	curvesAt := uint32(32 + len(grid))
	table := imagetest.Tag("mAB ", []byte{3, 3, 0, 0}, numbers(curvesAt, 0, 0, 32, curvesAt), grid, curves)
	profile := imagetest.Profile("scnr", "RGB ", "Lab ", map[string][]byte{"A2B0": table})
	assertAllShow(t, process(t, pngOf(t, flat(16, 16, red), pngProfile(t, profile))), color.NRGBA{119, 119, 119, 255})
}
