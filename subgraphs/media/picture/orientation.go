package picture

import (
	"bytes"
	"encoding/binary"
	"image"

	"github.com/kovidgoyal/imaging"
)

// orientation is Exif's number, from 2 to 8, for how an image has to be turned. Zero is for one that need not be.
type orientation int

const upright orientation = 0

var turns = map[orientation]func(image.Image) image.Image{
	2: imaging.FlipH, 3: imaging.Rotate180, 4: imaging.FlipV,
	5: imaging.Transpose, 6: imaging.Rotate270, 7: imaging.Transverse, 8: imaging.Rotate90,
}

func (o orientation) swapsSides() bool { return o >= 5 }

const exifHeader = "Exif\x00\x00"

// orientationIn reads one tag of the first directory in Exif data. An Exif library would follow every offset
// and count in the data, and those are the uploader's to choose.
func orientationIn(exif []byte) orientation {
	const headerLength, entryLength, orientationTag = 8, 12, 0x0112
	exif = bytes.TrimPrefix(exif, []byte(exifHeader))
	if len(exif) < headerLength {
		return upright
	}
	var order binary.ByteOrder = binary.BigEndian
	if exif[0] == 'I' {
		order = binary.LittleEndian
	}
	directory := int64(order.Uint32(exif[4:]))
	if directory+2 > int64(len(exif)) {
		return upright
	}
	entries := exif[directory+2:]
	for left := order.Uint16(exif[directory:]); left > 0 && len(entries) >= entryLength; left, entries = left-1, entries[entryLength:] {
		if found := orientation(order.Uint16(entries[8:])); order.Uint16(entries) == orientationTag && turns[found] != nil {
			return found
		}
	}
	return upright
}
