package call

import (
	"context"
	"io"

	"madang/contract/upload"
	"madang/internal/ids"
	"madang/internal/rpc"
)

// MaxUploadPiece is the most bytes that ReadUpload answers with.
const MaxUploadPiece = 1 << 20

// Upload is an image that a user has uploaded.
type Upload struct {
	ID   ids.ID      `json:"id"`
	Name upload.Name `json:"name"`
	// Bytes is the size of the full image's file.
	Bytes int64 `json:"bytes"`
}

// UploadPiece selects a full image's bytes from an offset on.
type UploadPiece struct {
	Name   upload.Name `json:"name"`
	Offset int64       `json:"offset,omitempty"`
}

// The calls by which members get a copy of their images. Neither applies the rule of who sees what.
var (
	// ListUploads answers in the order of their IDs.
	ListUploads = rpc.NewCall[AuthorRange, []Upload]("list_uploads", "media")
	// ReadUpload is the call behind CopyUpload.
	ReadUpload = rpc.NewCall[UploadPiece, []byte]("read_upload", "media")
)

// CopyUpload writes a full image, a piece at a time. It fails with NOT_FOUND if that has been erased meanwhile.
func CopyUpload(ctx context.Context, peers *rpc.Client, to io.Writer, image Upload) error {
	for offset := int64(0); offset < image.Bytes; {
		piece, err := ReadUpload.Do(ctx, peers, UploadPiece{Name: image.Name, Offset: offset})
		if err != nil {
			return err
		}
		if len(piece) == 0 {
			return io.ErrUnexpectedEOF
		}
		if _, err := to.Write(piece); err != nil {
			return err
		}
		offset += int64(len(piece))
	}
	return nil
}
