package picture

import (
	"bytes"
	"encoding/binary"
	"image"
	"slices"
)

// The first bytes of a GIF's blocks.
const (
	gifExtension = 0x21
	gifImage     = 0x2c
	gifTrailer   = 0x3b
)

// The two extensions that affect how a GIF looks: a frame's delay and transparency, and how often it loops.
const (
	gifControl, gifControlLength = "\x21\xf9\x04", 8
	gifLoop, gifLoopLength       = "\x21\xff\x0bNETSCAPE2.0\x03", 19
)

func inspectGIF(s *source, file []byte) error {
	const screenLength, descriptorLength = 13, 10
	if len(file) < screenLength {
		return errCutShort
	}
	size := gifPoint(file[6:])
	if err := s.setSize(size.X, size.Y); err != nil {
		return err
	}
	headerEnd := screenLength + gifPaletteLength(file[10])
	if len(file) < headerEnd {
		return errCutShort
	}
	header, rest := file[:headerEnd], file[headerEnd:]
	s.clean = append(make([]byte, 0, len(file)+1), header...)
	s.bytesPerPixel = 2 // An interlaced frame is copied once.
	var control []byte
	for len(rest) > 0 && rest[0] != gifTrailer {
		var block []byte
		switch {
		case rest[0] == gifExtension:
			block = gifBlock(rest, 2)
		case rest[0] == gifImage && len(rest) >= descriptorLength:
			block = gifBlock(rest, descriptorLength+gifPaletteLength(rest[9])+1)
		}
		switch rest = rest[len(block):]; {
		case block == nil:
			return errCutShort
		case block[0] == gifImage:
			s.clean = append(append(s.clean, control...), block...)
			if err := s.addFrame(slices.Concat(header, control, block, []byte{gifTrailer}), gifPoint(block[1:]), gifPoint(block[5:])); err != nil {
				return err
			}
			control = nil
		case bytes.HasPrefix(block, []byte(gifControl)) && len(block) == gifControlLength:
			control = block
		case bytes.HasPrefix(block, []byte(gifLoop)) && len(block) == gifLoopLength:
			s.clean = append(s.clean, block...)
		}
	}
	s.clean = append(s.clean, gifTrailer)
	return nil
}

// gifBlock gives the block that data starts with, or nil if that is cut short. After its fixed part, a block is
// pieces that each start with their length, up to an empty one.
func gifBlock(data []byte, fixedPart int) []byte {
	for end := fixedPart; end < len(data); end += 1 + int(data[end]) {
		if data[end] == 0 {
			return data[:end+1]
		}
	}
	return nil
}

func gifPaletteLength(flags byte) int {
	const hasPalette, sizeBits = 0x80, 0x07
	if flags&hasPalette == 0 {
		return 0
	}
	return 3 << (flags&sizeBits + 1)
}

func gifPoint(data []byte) image.Point {
	return image.Pt(int(binary.LittleEndian.Uint16(data)), int(binary.LittleEndian.Uint16(data[2:])))
}
