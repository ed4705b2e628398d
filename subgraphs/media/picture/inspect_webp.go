package picture

import (
	"bytes"
	"encoding/binary"
	"image"
	"slices"

	"golang.org/x/image/webp"
)

// The flags in a WebP's VP8X chunk.
const (
	webpAnimated   = 1 << 1
	webpHasAlpha   = 1 << 4
	webpHasProfile = 1 << 5
)

const (
	webpHeaderLength      = 12
	webpFrameHeaderLength = 16
	webpLoopLength        = 6
)

func inspectWebP(s *source, file []byte) error {
	config, err := webp.DecodeConfig(bytes.NewReader(file))
	if err != nil {
		return damaged(err)
	}
	if err := s.setSize(config.Width, config.Height); err != nil {
		return err
	}
	end := 8 + int64(binary.LittleEndian.Uint32(file[4:]))
	if end > int64(len(file)) || end < webpHeaderLength {
		return errCutShort
	}
	chunks := file[webpHeaderLength:end]
	var flags byte
	var loop, frames []byte
	err = eachWebPChunk(chunks, func(name string, body []byte) error {
		switch {
		case name == "VP8X" && len(body) > 0:
			flags = body[0] & (webpAnimated | webpHasAlpha)
		case name == "ICCP" && len(body) <= maxProfileBytes:
			s.profile = body
		case name == "EXIF":
			s.orientation = orientationIn(body)
		case name == "ANIM" && len(body) == webpLoopLength:
			loop = appendWebPChunk(nil, name, body)
		case name == "ANMF" && flags&webpAnimated != 0 && len(body) > webpFrameHeaderLength:
			header := body[:webpFrameHeaderLength]
			pixels, err := s.addWebPFrame(body[len(header):], webpPoint(header).Mul(2), webpPoint(header[6:]).Add(image.Pt(1, 1)))
			frames = appendWebPChunk(frames, name, slices.Concat(header, pixels))
			return err
		}
		return nil
	})
	if err == nil && flags&webpAnimated == 0 {
		loop = nil
		frames, err = s.addWebPFrame(chunks, image.Point{}, s.size)
		if isLosslessWithAlpha(frames) {
			flags |= webpHasAlpha // The upload may have had no VP8X chunk, and in a file with one libwebp goes by this flag.
		}
	}
	var profile []byte
	if s.isAnimated() && s.profile != nil {
		flags, profile = flags|webpHasProfile, appendWebPChunk(nil, "ICCP", s.profile)
	}
	s.clean = webpFile(flags, s.size, profile, loop, frames)
	return err
}

// addWebPFrame returns those of the chunks that hold the frame's pixels.
func (s *source) addWebPFrame(chunks []byte, offset, size image.Point) (pixels []byte, err error) {
	var alpha []byte
	var flags byte
	// The decoder takes most for lossless pixels, and the alpha of a lossy image is those too.
	const lossyBytes, losslessBytes = 2, 7
	err = eachWebPChunk(chunks, func(name string, body []byte) error {
		switch {
		case pixels != nil:
		case name == "ALPH":
			alpha = appendWebPChunk(nil, name, body)
		case name == "VP8L":
			pixels, s.bytesPerPixel = appendWebPChunk(nil, name, body), max(s.bytesPerPixel, losslessBytes)
		case name == "VP8 ":
			pixels, s.bytesPerPixel, s.lossy = appendWebPChunk(alpha, name, body), max(s.bytesPerPixel, lossyBytes), true
			if alpha != nil {
				flags, s.bytesPerPixel = webpHasAlpha, lossyBytes+losslessBytes
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	// The decoder holds the pixels to the size in this header.
	return pixels, s.addFrame(webpFile(flags, size, pixels), offset, size)
}

func isLosslessWithAlpha(chunk []byte) bool {
	const alphaAt, alphaBit = 12, 1 << 4 // It follows a signature of one byte, and 28 bits of size.
	return len(chunk) > alphaAt && bytes.HasPrefix(chunk, []byte("VP8L")) && chunk[alphaAt]&alphaBit != 0
}

func eachWebPChunk(data []byte, visit func(name string, body []byte) error) error {
	const overhead = 8
	for len(data) > 0 {
		if len(data) < overhead || int64(binary.LittleEndian.Uint32(data[4:])) > int64(len(data)-overhead) {
			return errCutShort
		}
		end := overhead + int(binary.LittleEndian.Uint32(data[4:]))
		if err := visit(string(data[:4]), data[overhead:end]); err != nil {
			return err
		}
		data = data[min(len(data), end+end%2):]
	}
	return nil
}

func appendWebPChunk(file []byte, name string, body []byte) []byte {
	file = append(binary.LittleEndian.AppendUint32(append(file, name...), uint32(len(body))), body...)
	if len(body)%2 != 0 {
		file = append(file, 0)
	}
	return file
}

func webpFile(flags byte, size image.Point, chunks ...[]byte) []byte {
	x, y := size.X-1, size.Y-1
	header := []byte{flags, 0, 0, 0, byte(x), byte(x >> 8), byte(x >> 16), byte(y), byte(y >> 8), byte(y >> 16)}
	file := slices.Concat(append([][]byte{appendWebPChunk([]byte("RIFF....WEBP"), "VP8X", header)}, chunks...)...)
	binary.LittleEndian.PutUint32(file[4:], uint32(len(file)-8))
	return file
}

// webpPoint reads two numbers of three bytes.
func webpPoint(data []byte) image.Point {
	return image.Pt(int(data[0])|int(data[1])<<8|int(data[2])<<16, int(data[3])|int(data[4])<<8|int(data[5])<<16)
}
