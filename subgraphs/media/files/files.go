// Package files keeps the bytes of uploads, in a folder or in an S3-compatible store.
package files

import (
	"context"
	"errors"
	"io"
)

// Store holds files by name. A name has at least two characters, and is safe in a path. A file never changes.
type Store interface {
	Kind() string
	// Put returns once the whole file is durable. No reader ever gets a part of it.
	Put(ctx context.Context, name, mediaType string, data []byte) error
	// Open reads from an offset within the file to its end.
	Open(ctx context.Context, name string, offset int64) (io.ReadCloser, error)
	Size(ctx context.Context, name string) (int64, error)
	// Delete also removes what a Put that was cut short has left. A file that is not there is no error.
	Delete(ctx context.Context, name string) error
	Ping(context.Context) error
	Close()
}

// The kinds of store. Rows keep these words.
const (
	KindFolder = "folder"
	KindS3     = "s3"
)

// Any other error of a store is an outage.
var (
	ErrMissing = errors.New("the file is missing")
	ErrFull    = errors.New("the store is full")
)
