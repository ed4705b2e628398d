package media

import (
	"context"
	"slices"

	"entgo.io/ent/dialect"

	"madang/contract/upload"
	"madang/ent/mediadb/image"
	"madang/ent/mediadb/stored"
	"madang/internal/admin/archive"
	"madang/internal/batch"
	"madang/internal/ids"
	"madang/subgraphs/media/picture"
)

const (
	// chunkBytes keeps a line well below the longest that an archive takes.
	chunkBytes = 1 << 20
	// maxImageBytes bounds all the files of one image. An export or an import holds one image at a time.
	maxImageBytes = 256 << 20
)

// ChunkRecord is a piece of an image's files, which follow each other with no gap. An image's chunks come just
// before its own record, so that an import has all of it in hand before it stores any.
type ChunkRecord struct {
	Image ids.ID `json:"image"`
	Data  []byte `json:"data"`
}

// RecordType implements archive.Record.
func (*ChunkRecord) RecordType() string { return "imageChunk" }

// RowID implements archive.Record.
func (r *ChunkRecord) RowID() ids.ID { return r.Image }

// ImageRecord is an upload in an archive.
type ImageRecord struct {
	ID   ids.ID `json:"id"`
	Name string `json:"name"`
	// Uploader is zero if that account was deleted.
	Uploader ids.ID       `json:"uploader,omitempty"`
	EverUsed bool         `json:"everUsed,omitempty"`
	Files    []FileRecord `json:"files"`
}

// FileRecord describes one of an image's files.
type FileRecord struct {
	Variant string `json:"variant,omitempty"`
	Type    string `json:"type"`
	Bytes   int    `json:"bytes"`
}

// RecordType implements archive.Record.
func (*ImageRecord) RecordType() string { return "image" }

// RowID implements archive.Record.
func (r *ImageRecord) RowID() ids.ID { return r.ID }

// RecordsOf is what an archive holds for a new image that a post shows.
func RecordsOf(id ids.ID, name upload.Name, uploader ids.ID, made *picture.Picture) (records []archive.Record) {
	described, contents := filesOf(made)
	for chunk := range slices.Chunk(slices.Concat(contents...), chunkBytes) {
		records = append(records, &ChunkRecord{Image: id, Data: chunk})
	}
	files := batch.Map(described, func(file stored.File) FileRecord { return FileRecord(file) })
	return append(records, &ImageRecord{ID: id, Name: string(name), Uploader: uploader, EverUsed: true, Files: files})
}

// Archive is this subgraph's part of an archive, files included.
func Archive(settings Settings) archive.Part {
	return archive.Part{
		Records:    []archive.Record{&ChunkRecord{}, &ImageRecord{}},
		Tables:     []string{image.Table},
		References: map[string]archive.References{image.Table: {image.FieldUploaderID: "user"}},
		Export: func(ctx context.Context, driver dialect.Driver, to *archive.Writer) error {
			return exportImages(ctx, settings, driver, to)
		},
		Import: func(ctx context.Context, into *archive.Target) (archive.Loader, error) {
			return importImages(ctx, settings, into)
		},
	}
}
