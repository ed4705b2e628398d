package imagetest

import (
	"encoding/binary"
	"maps"
	"math"
	"slices"
)

// DisplayP3 is the ICC profile of the colours that most phones take photos in.
func DisplayP3() []byte {
	xyz := func(x, y, z float64) []byte { return Tag("XYZ ", Fixed(x, y, z)) }
	curve := Tag("para", []byte{0, 3, 0, 0}, Fixed(2.4, 1/1.055, 0.055/1.055, 1/12.92, 0.04045))
	return Profile("mntr", "RGB ", "XYZ ", map[string][]byte{
		"rXYZ": xyz(0.51512, 0.24120, -0.00105), "gXYZ": xyz(0.29198, 0.69225, 0.04189), "bXYZ": xyz(0.15710, 0.06657, 0.78407),
		"rTRC": curve, "gTRC": curve, "bTRC": curve, "wtpt": Tag("XYZ ", d50),
	})
}

var d50 = Fixed(0.9642, 1, 0.8249)

// Profile is an ICC profile for a class of device, from a colour space to one that connects profiles.
func Profile(class, from, to string, tags map[string][]byte) []byte {
	const headerLength, entryLength = 128, 12
	header := make([]byte, headerLength)
	copy(header[8:], "\x04\x00\x00\x00"+class+from+to)
	copy(header[36:], "acsp")
	copy(header[68:], d50)
	profile := binary.BigEndian.AppendUint32(header, uint32(len(tags)))
	start := len(profile) + entryLength*len(tags)
	var data []byte
	for _, name := range slices.Sorted(maps.Keys(tags)) {
		profile = appendAll(append(profile, name...), binary.BigEndian, uint32(start+len(data)), uint32(len(tags[name])))
		data = append(data, tags[name]...)
	}
	binary.BigEndian.PutUint32(profile, uint32(start+len(data)))
	return append(profile, data...)
}

// Tag is the content of one of a profile's tags.
func Tag(kind string, parts ...[]byte) []byte {
	return append([]byte(kind+"\x00\x00\x00\x00"), slices.Concat(parts...)...)
}

// Fixed writes numbers as a profile holds them.
func Fixed(numbers ...float64) (data []byte) {
	for _, number := range numbers {
		data = binary.BigEndian.AppendUint32(data, uint32(int32(math.Round(number*(1<<16)))))
	}
	return data
}
