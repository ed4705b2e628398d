package media

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"madang/contract/upload"
	"madang/ent/mediadb"
	"madang/ent/mediadb/image"
	"madang/ent/mediadb/stored"
	"madang/internal/admin/archive"
	"madang/internal/batch"
	"madang/internal/clock"
	"madang/internal/ids"
	"madang/subgraphs/media/files"
)

// mediaTypes is all that may be served. With another, an archive could put a page on the site's origin.
var mediaTypes = []string{"image/jpeg", "image/png", "image/gif", "image/webp"}

// importer holds the chunks of one image until its record comes.
type importer struct {
	into    files.Store
	rows    *archive.Table
	image   ids.ID
	content []byte
}

// importImages never empties the store, as it cannot tell an earlier attempt's files from another site's. A second
// attempt with the same archive writes over the first's.
func importImages(ctx context.Context, settings Settings, target *archive.Target) (archive.Loader, error) {
	into, err := settings.open()
	i := &importer{into: into, rows: target.Table(image.Table)}
	return archive.Loader{Load: func(record archive.Record) error {
		switch r := record.(type) {
		case *ChunkRecord:
			return i.addChunk(r)
		case *ImageRecord:
			return i.addImage(ctx, r)
		}
		return nil
	}}, err
}

func (i *importer) addChunk(r *ChunkRecord) error {
	switch {
	case i.into == nil:
		return errors.New("the archive has images, so give --s3 or --images-folder")
	case len(i.content) > 0 && r.Image != i.image:
		return fmt.Errorf("the chunks of the image %s are not followed by its record", i.image)
	case len(i.content)+len(r.Data) > maxImageBytes:
		return fmt.Errorf("an image may have at most %d MiB", maxImageBytes>>20)
	}
	i.image, i.content = r.Image, append(i.content, r.Data...)
	return nil
}

func (i *importer) addImage(ctx context.Context, r *ImageRecord) error {
	row := &mediadb.Image{Name: r.Name, Files: batch.Map(r.Files, func(f FileRecord) stored.File {
		return stored.File{Variant: f.Variant, Type: f.Type, Bytes: f.Bytes}
	})}
	if err := r.check(); err != nil {
		return err
	}
	if r.ID != i.image || bytesOf(row.Files) != len(i.content) {
		return errors.New("its files are not the size of the chunks before it")
	}
	var contents [][]byte
	rest := i.content
	for _, file := range row.Files {
		contents, rest = append(contents, rest[:file.Bytes]), rest[file.Bytes:]
	}
	i.content = nil
	ctx, cancel := context.WithTimeout(ctx, transferTimeout)
	defer cancel()
	if err := putFiles(ctx, i.into, row, contents); err != nil {
		return storeFailed(err)
	}
	described, err := archive.JSONList(row.Files)
	// Its uses are derived at the end of the import. If it has none, its day starts again.
	now := archive.Instant(clock.System())
	i.rows.Add(archive.Row{
		image.FieldID: r.ID, image.FieldName: r.Name, image.FieldUploaderID: r.Uploader, image.FieldStore: i.into.Kind(),
		image.FieldFiles: described, image.FieldBytes: bytesOf(row.Files), image.FieldReady: true, image.FieldLost: false,
		image.FieldEverUsed: r.EverUsed, image.FieldUnusedSince: now, image.FieldDueAt: now.Add(keepUnused),
	})
	return err
}

func (r *ImageRecord) check() error {
	name := upload.At(upload.Prefix + r.Name)
	switch {
	case name == "":
		return errors.New("name is not that of an upload")
	case r.Uploader != 0 && !name.IsBy(r.Uploader):
		return errors.New("name was not made for this uploader")
	case !slices.EqualFunc(r.Files, upload.Variants, func(f FileRecord, v upload.Variant) bool { return f.Variant == string(v) }):
		return fmt.Errorf("files must have the variants %q", upload.Variants)
	}
	for _, file := range r.Files {
		if !slices.Contains(mediaTypes, file.Type) {
			return fmt.Errorf("a file's type must be one of %v", mediaTypes)
		}
		if file.Bytes < 1 || file.Bytes > maxImageBytes {
			return fmt.Errorf("a file's bytes must be 1 to %d", maxImageBytes)
		}
	}
	return nil
}
