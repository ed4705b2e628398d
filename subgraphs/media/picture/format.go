package picture

import (
	"bytes"
	"image"
	"image/gif"
	"image/jpeg"
	"image/png"
	"io"
	"net/http"
	"strings"
)

const (
	typeJPEG = "image/jpeg"
	typePNG  = "image/png"
	typeGIF  = "image/gif"
	typeWebP = "image/webp"
)

// format is one that may be uploaded.
type format struct {
	inspect func(*source, []byte) error
	decode  func(io.Reader) (image.Image, error)
}

var formats = map[string]format{
	typeJPEG: {inspectJPEG, jpeg.Decode},
	typePNG:  {inspectPNG, png.Decode},
	typeGIF:  {inspectGIF, gif.Decode},
	typeWebP: {inspectWebP, decodeWebP},
}

// headLength is how much of a file tells its format.
const headLength = 4 << 10

// mediaTypeOf gives a key of formats, or a FormatError.
func mediaTypeOf(file []byte) (string, error) {
	head := file[:min(len(file), headLength)]
	sniffed, _, _ := strings.Cut(http.DetectContentType(head), ";")
	if _, ok := formats[sniffed]; ok {
		return sniffed, nil
	}
	return "", &FormatError{Format: nameOf(head, sniffed)}
}

var (
	sniffedNames = map[string]string{
		"text/html": "HTML", "text/xml": "XML", "application/pdf": "PDF", "image/bmp": "BMP", "image/x-icon": "ICO",
		"application/zip": "ZIP", "application/postscript": "PostScript", "video/mp4": "MP4", "video/webm": "WebM", "video/avi": "AVI",
	}
	signatures = []struct{ start, name string }{
		{"II*\x00", "TIFF"}, {"MM\x00*", "TIFF"}, {"II+\x00", "TIFF"}, {"MM\x00+", "TIFF"}, {"8BPS", "PSD"},
		{"\xff\x0a", "JPEG XL"}, {"\x00\x00\x00\x0cJXL ", "JPEG XL"}, {"\x00\x00\x00\x0cjP  ", "JPEG 2000"},
	}
	// brands are in the first box of an ISO media file, which lists several. AVIF files also list mif1, so it comes late.
	brands = []struct{ brand, name string }{
		{"avif", "AVIF"}, {"avis", "AVIF"}, {"heic", "HEIC"}, {"heix", "HEIC"}, {"hevc", "HEIC"},
		{"mif1", "HEIC"}, {"msf1", "HEIC"}, {"qt  ", "MOV"}, {"isom", "MP4"},
	}
)

// nameOf gives the name by which people know a format that may not be uploaded.
func nameOf(head []byte, sniffed string) string {
	for _, known := range signatures {
		if bytes.HasPrefix(head, []byte(known.start)) {
			return known.name
		}
	}
	if len(head) >= 12 && string(head[4:8]) == "ftyp" {
		box := head[:min(len(head), max(12, int(head[3])))]
		for _, known := range brands {
			if bytes.Contains(box, []byte(known.brand)) {
				return known.name
			}
		}
	}
	if markup := bytes.ToLower(bytes.TrimLeft(head, "\ufeff \t\r\n")); bytes.HasPrefix(markup, []byte("<")) {
		beforeSVG, _, hasSVG := bytes.Cut(markup, []byte("<svg"))
		switch {
		case bytes.Contains(beforeSVG, []byte("<html")) || bytes.Contains(beforeSVG, []byte("<!doctype html")):
			return "HTML"
		case hasSVG:
			return "SVG"
		}
	}
	return sniffedNames[sniffed]
}
