package picture

import (
	"bytes"
	"encoding/binary"
	"image"

	"github.com/kovidgoyal/imaging/prism/meta/icc"
)

// tableFor gives the conversion from an image's colour profile to sRGB. It is nil if there is no profile, or if that
// is sRGB. It is nil too for a profile that is damaged or does not suit the image, which browsers also ignore.
func tableFor(data []byte, img image.Image) (table *colorTable) {
	if !hasTrueLengths(data) {
		return nil
	}
	defer func() {
		if recover() != nil { // The library does not check every index.
			table = nil
		}
	}()
	profile, err := icc.DecodeProfile(bytes.NewReader(data))
	if err != nil || profile.IsSRGB() {
		return nil
	}
	channels := channelsOf(profile.Header.DataColorSpace, img)
	if channels == 0 {
		return nil
	}
	const keepBlack, clamp, mapGamut, optimize = true, true, false, true
	pipeline, err := profile.CreateTransformerToSRGB(icc.PerceptualRenderingIntent, keepBlack, channels, clamp, mapGamut, optimize)
	if err != nil {
		return nil
	}
	if channels < 4 {
		return newColorTable(rgbStep, 1, func(in [4]float64) (r, g, b float64) { return pipeline.Transform(in[0], in[1], in[2]) })
	}
	out := make([]float64, 4)
	return newColorTable(cmykStep, 255/cmykStep+1, func(in [4]float64) (r, g, b float64) {
		pipeline.TransformGeneral(out, in[:])
		return out[0], out[1], out[2]
	})
}

// channelsOf is zero if a profile of this space cannot describe the image.
func channelsOf(space icc.ColorSpace, img image.Image) int {
	switch img.(type) {
	case *image.CMYK:
		if space == icc.ColorSpaceCMYK {
			return 4
		}
		return 0
	case *image.Gray, *image.Gray16:
		if space == icc.ColorSpaceGray {
			return 1
		}
	}
	if space == icc.ColorSpaceRGB {
		return 3
	}
	return 0
}

// hasTrueLengths checks each count in a profile for which the library allocates before it reads. A profile of
// 200 bytes could otherwise ask for more memory than the machine has.
func hasTrueLengths(profile []byte) bool {
	const tableStart, entryLength, maxTags = 132, 12, 100
	number := func(data []byte) int64 { return int64(binary.BigEndian.Uint32(data)) }
	if len(profile) < tableStart {
		return false
	}
	tags := number(profile[tableStart-4:])
	if tags > maxTags || tableStart+tags*entryLength > int64(len(profile)) {
		return false
	}
	for i := range tags {
		entry := profile[tableStart+i*entryLength:]
		start, length := number(entry[4:]), number(entry[8:])
		if start+length > int64(len(profile)) {
			return false
		}
		// A curve or a list of translations has its count 8 bytes after its type. Lookup tables have curves inside.
		tag := profile[start : start+length]
		hasCurves := bytes.HasPrefix(tag, []byte("mAB ")) || bytes.HasPrefix(tag, []byte("mBA "))
		for at := 0; at+12 <= len(tag) && (at == 0 || hasCurves); at++ {
			if kind := string(tag[at : at+4]); (kind == "curv" || kind == "mluc") && number(tag[at+8:]) > length {
				return false
			}
		}
	}
	return true
}
