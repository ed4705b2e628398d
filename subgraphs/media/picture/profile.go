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
	if !isSafeToRead(data) {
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

// isSafeToRead checks each count in a profile that the library trusts. A profile of 200 bytes could otherwise
// ask for more memory than the machine has, which ends the process.
func isSafeToRead(profile []byte) bool {
	const tableStart, entryLength, maxTags = 132, 12, 100
	if len(profile) < tableStart {
		return false
	}
	tags := numberAt(profile, tableStart-4)
	if tags > maxTags || tableStart+tags*entryLength > int64(len(profile)) {
		return false
	}
	for i := range tags {
		entry := profile[tableStart+i*entryLength:]
		start, length := numberAt(entry, 4), numberAt(entry, 8)
		if start+length > int64(len(profile)) || !isModest(profile[start:start+length]) {
			return false
		}
	}
	return true
}

// isModest reports whether the library can read a tag in little time and memory.
func isModest(tag []byte) bool {
	const (
		// headLength takes in a tag's type and its first count.
		headLength  = 12
		maxChannels = 4
		// The library inverts each curve, in a time that can be the square of its points.
		maxPoints = 4096
		// Where the two kinds of lookup table have the points of their curves, and the offset of their grid.
		pointsAt, gridAt = 48, 24
		// sampleBytesAt is within a grid.
		sampleBytesAt = 16
	)
	if len(tag) < headLength {
		return true
	}
	count, hasFewChannels := numberAt(tag, 8), max(tag[8], tag[9]) <= maxChannels
	switch string(tag[:4]) {
	case "curv":
		return count <= maxPoints
	case "mluc":
		// Each translation may be as long as the whole tag, and is copied.
		return count*int64(len(tag)) <= maxProfileBytes
	case "mft1":
		return hasFewChannels
	case "mft2":
		points := numberAt(tag, pointsAt)
		return hasFewChannels && max(points>>16, points&0xffff) <= maxPoints
	case "mAB ", "mBA ":
		// Samples of no bytes would let a grid of any size fit in the tag.
		if grid := numberAt(tag, gridAt); grid != 0 && numberAt(tag, grid+sampleBytesAt)>>24 == 0 {
			return false
		}
		for rest, found := tag, true; found; {
			if _, rest, found = bytes.Cut(rest, []byte("curv")); numberAt(rest, 4) > maxPoints {
				return false
			}
		}
		return hasFewChannels
	}
	return true
}

// numberAt is zero past the end.
func numberAt(data []byte, at int64) int64 {
	if at+4 > int64(len(data)) {
		return 0
	}
	return int64(binary.BigEndian.Uint32(data[at:]))
}
