package picture

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"hash/crc32"
	"image"
	"io"
	"slices"
)

const (
	pngSignature = "\x89PNG\r\n\x1a\n"
	// pngOverhead is a chunk's length, name and checksum.
	pngOverhead = 12
	// pngHeaderEnd is where the first chunk, IHDR, ends.
	pngHeaderEnd = len(pngSignature) + pngOverhead + 13
)

// pngKept has the chunks that affect how an image looks, with the longest that each may be.
var pngKept = map[string]int{
	"PLTE": 768, "tRNS": 256, "gAMA": 4, "cHRM": 32, "sRGB": 1, "cICP": 4, "acTL": 8, "fcTL": 26, "IDAT": MaxBytes, "fdAT": MaxBytes,
}

// pngParts collects the frame that is being read.
type pngParts struct {
	*source
	header          []byte
	palette, alphas []byte
	offset, extent  image.Point
	// pixels is IDAT chunks.
	pixels []byte
	// hasFallback means that the first frame is only for programs that cannot animate.
	hasControl, hasFallback bool
}

func inspectPNG(s *source, file []byte) error {
	name, header, rest, err := nextPNGChunk(file[len(pngSignature):])
	if err != nil || name != "IHDR" || len(header) != 13 {
		return damaged("it has a bad header")
	}
	size := pngPoint(header)
	if err := s.setSize(size.X, size.Y); err != nil {
		return err
	}
	parts := &pngParts{source: s, header: header, extent: size}
	s.clean = appendPNGChunk(append(make([]byte, 0, len(file)), pngSignature...), name, header)
	var profileChunk []byte
	for name != "IEND" {
		var body []byte
		if name, body, rest, err = nextPNGChunk(rest); err != nil {
			return err
		}
		if longest, ok := pngKept[name]; ok && len(body) <= longest {
			s.clean = appendPNGChunk(s.clean, name, body)
			if err := parts.add(name, body); err != nil {
				return err
			}
		} else if name == "eXIf" {
			s.orientation = orientationIn(body)
		} else if _, compressed, ok := bytes.Cut(body, []byte{0, 0}); ok && name == "iCCP" && profileChunk == nil {
			s.profile, profileChunk = inflateProfile(compressed), appendPNGChunk(nil, name, slices.Concat([]byte("ICC\x00\x00"), compressed))
		}
	}
	if err := parts.endFrame(); err != nil {
		return err
	}
	if parts.hasFallback && s.isAnimated() {
		s.frames[0], s.frames[1] = s.frames[1], s.frames[0]
	}
	if s.clean = appendPNGChunk(s.clean, "IEND", nil); s.isAnimated() && s.profile != nil {
		s.clean = slices.Insert(s.clean, pngHeaderEnd, profileChunk...)
	}
	s.bytesPerPixel = parts.decodedBytes()
	return nil
}

func (p *pngParts) add(name string, body []byte) error {
	const sequenceNumber = 4 // It starts the chunks of an animation.
	switch name {
	case "PLTE":
		p.palette = appendPNGChunk(nil, name, body)
	case "tRNS":
		p.alphas = appendPNGChunk(nil, name, body)
	case "IDAT":
		p.pixels, p.hasFallback = appendPNGChunk(p.pixels, "IDAT", body), !p.hasControl
	case "fdAT":
		p.pixels = appendPNGChunk(p.pixels, "IDAT", body[min(len(body), sequenceNumber):])
	case "fcTL":
		if len(body) != pngKept[name] {
			return damaged("a frame has a bad header")
		}
		err := p.endFrame()
		p.extent, p.offset, p.hasControl = pngPoint(body[sequenceNumber:]), pngPoint(body[sequenceNumber+8:]), true
		return err
	}
	return nil
}

func (p *pngParts) endFrame() error {
	if p.pixels == nil {
		return nil
	}
	header := slices.Clone(p.header)
	binary.BigEndian.PutUint32(header, uint32(p.extent.X))
	binary.BigEndian.PutUint32(header[4:], uint32(p.extent.Y))
	file := slices.Concat(appendPNGChunk([]byte(pngSignature), "IHDR", header), p.palette, p.alphas, p.pixels, appendPNGChunk(nil, "IEND", nil))
	p.pixels = nil
	return p.addFrame(file, p.offset, p.extent)
}

// decodedBytes is for one pixel.
func (p *pngParts) decodedBytes() float64 {
	const gray, paletted = 0, 3
	depth, kind, interlaced := p.header[8], p.header[9], p.header[12] != 0
	size := 4.0
	if kind == paletted || kind == gray && p.alphas == nil {
		size = 1
	}
	if depth == 16 {
		size *= 2
	}
	if interlaced {
		size *= 2 // The passes are decoded apart, and then merged.
	}
	return size
}

func nextPNGChunk(data []byte) (name string, body, rest []byte, err error) {
	if len(data) < pngOverhead || int64(binary.BigEndian.Uint32(data)) > int64(len(data)-pngOverhead) {
		return "", nil, nil, errCutShort
	}
	end := 8 + int(binary.BigEndian.Uint32(data))
	name = string(data[4:8])
	if _, kept := pngKept[name]; kept && crc32.ChecksumIEEE(data[4:end]) != binary.BigEndian.Uint32(data[end:]) {
		return "", nil, nil, damaged("a checksum is wrong")
	}
	return name, data[8:end], data[end+4:], nil
}

func appendPNGChunk(file []byte, name string, body []byte) []byte {
	file = binary.BigEndian.AppendUint32(file, uint32(len(body)))
	start := len(file)
	file = append(append(file, name...), body...)
	return binary.BigEndian.AppendUint32(file, crc32.ChecksumIEEE(file[start:]))
}

func pngPoint(data []byte) image.Point {
	return image.Pt(int(binary.BigEndian.Uint32(data)), int(binary.BigEndian.Uint32(data[4:])))
}

// inflateProfile gives nil for a damaged profile, which browsers ignore too.
func inflateProfile(compressed []byte) []byte {
	reader, err := zlib.NewReader(bytes.NewReader(compressed))
	if err != nil {
		return nil
	}
	profile, err := io.ReadAll(io.LimitReader(reader, maxProfileBytes))
	if err != nil {
		return nil
	}
	return profile
}
