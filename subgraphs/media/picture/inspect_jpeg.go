package picture

import (
	"bytes"
	"encoding/binary"
	"image"
	"image/color"
	"image/jpeg"
)

// The markers of a JPEG's segments.
const (
	markerBaseline     = 0xc0
	markerExtended     = 0xc1
	markerProgressive  = 0xc2
	markerFirstRestart = 0xd0
	markerLastRestart  = 0xd7
	markerEnd          = 0xd9
	markerScan         = 0xda
	markerExif         = 0xe1
	markerProfile      = 0xe2
)

// maxScans is several times what encoders write. A scan of a few bytes makes the decoder visit every pixel.
const maxScans = 64

const profileHeader = "ICC_PROFILE\x00"

func inspectJPEG(s *source, file []byte) error {
	scans := 0
	for rest := file[2:]; ; {
		marker, body, after, err := nextSegment(rest)
		if err != nil {
			return err
		}
		switch rest = after; marker {
		case markerBaseline, markerExtended, markerProgressive:
			if err := s.readJPEGHeader(body, marker == markerProgressive); err != nil {
				return err
			}
		case markerExif:
			if bytes.HasPrefix(body, []byte(exifHeader)) && s.orientation == upright {
				s.orientation = orientationIn(body)
			}
		case markerProfile:
			// A long profile is in several segments. Each starts with its number and their count.
			if part, ok := bytes.CutPrefix(body, []byte(profileHeader)); ok && len(part) > 2 && len(s.profile) < maxProfileBytes {
				s.profile = append(s.profile, part[2:]...)
			}
		case markerScan:
			if scans++; scans > maxScans {
				return ErrTooComplex
			}
		case markerEnd:
			config, err := jpeg.DecodeConfig(bytes.NewReader(file))
			if err != nil {
				return damaged(err)
			}
			if config.ColorModel == color.CMYKModel || config.ColorModel == color.RGBAModel {
				s.bytesPerPixel += 4 // The decoder converts these into a second image.
			}
			return s.addFrame(file, image.Point{}, image.Pt(config.Width, config.Height))
		}
	}
}

// nextSegment passes over compressed pixels, in which 0xff is followed only by zero or a restart marker.
func nextSegment(data []byte) (marker byte, body, rest []byte, err error) {
	for marker == 0 || marker == 0xff || marker >= markerFirstRestart && marker <= markerLastRestart {
		at := bytes.IndexByte(data, 0xff)
		if at < 0 || at+1 == len(data) {
			return 0, nil, nil, errCutShort
		}
		marker, data = data[at+1], data[at+1:]
	}
	if data = data[1:]; marker == markerEnd {
		return marker, nil, data, nil
	}
	if len(data) < 2 {
		return 0, nil, nil, errCutShort
	}
	length := int(binary.BigEndian.Uint16(data))
	if length < 2 || length > len(data) {
		return 0, nil, nil, errCutShort
	}
	return marker, data[2:length], data[length:], nil
}

func (s *source) readJPEGHeader(body []byte, progressive bool) error {
	const fixedPart, perChannel = 6, 3
	if len(body) < fixedPart+perChannel || s.size != (image.Point{}) {
		return damaged("it has a bad header")
	}
	// A channel may have fewer samples than the image has pixels.
	samples, most := 0, 1
	for channels := body[fixedPart:]; len(channels) >= perChannel; channels = channels[perChannel:] {
		count := int(channels[1]>>4) * int(channels[1]&0xf)
		samples, most = samples+count, max(most, count)
	}
	s.lossy, s.bytesPerPixel = true, float64(samples)/float64(most)
	if progressive {
		s.bytesPerPixel *= 5 // Each sample also has a coefficient of four bytes until the last scan.
	}
	return s.setSize(int(binary.BigEndian.Uint16(body[3:])), int(binary.BigEndian.Uint16(body[1:])))
}
