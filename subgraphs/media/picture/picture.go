// Package picture turns an uploaded file into the images that a site serves.
//
// It first inspects the file's structure, without decoding a pixel. That gives the size, the frames, and the memory
// that decoding will take, so that a file can be refused or made to wait. Then libraries decode, scale and turn it.
//
// A JPEG is always encoded anew. A PNG, GIF or WebP whose pixels need no change, as an animation's never do, keeps
// its compressed data, and is rebuilt from only the parts that it needs to be shown.
package picture

import (
	"errors"
	"fmt"
)

// The limits on a file. MaxPixels counts every frame at the size of the whole image.
const (
	MaxBytes  = 20 << 20
	MaxPixels = 110_000_000
	MaxFrames = 5000
)

// The sizes of what is served, in pixels.
const (
	maxWidth      = 2560
	thumbnailSide = 480
	avatarSide    = 160
)

// Picture is what an upload becomes. None of its files has metadata.
type Picture struct {
	// Width and Height are those of Full.
	Width, Height int
	// Full is upright. A still one is at most 2,560 pixels wide.
	Full File
	// Thumbnail is still, and fits 480 by 480.
	Thumbnail File
	// Avatar is still, and a square of at most 160 pixels from the middle.
	Avatar File
}

// File is an encoded image.
type File struct {
	// Type is a media type, such as image/jpeg.
	Type string
	Data []byte
}

// The refusals, beside FormatError. They may be wrapped.
var (
	ErrTooManyBytes  = errors.New("the file is too large")
	ErrTooManyPixels = errors.New("the image has too many pixels")
	// ErrTooManyFrames and ErrTooComplex are also ErrTooManyPixels. The second is for a huge image in an
	// encoding that takes too much memory or time.
	ErrTooManyFrames = fmt.Errorf("%w: it has too many frames", ErrTooManyPixels)
	ErrTooComplex    = fmt.Errorf("%w for the way that it is encoded", ErrTooManyPixels)
	ErrDamaged       = errors.New("the image is damaged")
	// ErrBusy means that other images kept the processor for too long. The same file may be sent again.
	ErrBusy = errors.New("too many images are being processed")
)

// FormatError refuses a file that is not JPEG, PNG, GIF or WebP.
type FormatError struct {
	// Format is what the file is, such as HEIC or SVG. It is empty if that is unknown.
	Format string
}

func (e *FormatError) Error() string {
	const taken = "use JPEG, PNG, GIF or WebP"
	if e.Format == "" {
		return "this file is not an image in a known format; " + taken
	}
	return fmt.Sprintf("this file is %s, which cannot be uploaded; %s", e.Format, taken)
}

func damaged(cause any) error { return fmt.Errorf("%w: %v", ErrDamaged, cause) }

var errCutShort = damaged("it is cut short")
