package media

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"entgo.io/ent/dialect"

	"madang/ent/mediadb"
	"madang/ent/mediadb/image"
	"madang/ent/mediadb/stored"
	"madang/internal/admin/archive"
	"madang/internal/batch"
	"madang/subgraphs/media/files"
)

func exportImages(ctx context.Context, settings Settings, driver dialect.Driver, to *archive.Writer) error {
	db := mediadb.Connect(driver)
	from, err := settings.open()
	if err != nil {
		return err
	}
	if err := requireSameStore(ctx, db, from); err != nil || from == nil {
		return err
	}
	defer from.Close()
	var content bytes.Buffer
	return archive.Each(func(after *mediadb.Image) ([]*mediadb.Image, error) {
		return db.Image.Query().Where(image.IDGT(after.ID), image.IDLTE(to.LastID), image.Ready(true)).Order(image.ByID()).Limit(archive.PageSize).All(ctx)
	}, func(row *mediadb.Image) error {
		content.Reset()
		if err := readFiles(ctx, from, row, &content); errors.Is(err, files.ErrMissing) {
			return excuseMissing(ctx, db, row)
		} else if err != nil {
			return storeFailed(err)
		}
		return writeImage(to, row, content.Bytes())
	})
}

func readFiles(ctx context.Context, from files.Store, row *mediadb.Image, into io.Writer) error {
	ctx, cancel := context.WithTimeout(ctx, transferTimeout)
	defer cancel()
	for _, file := range row.Files {
		content, err := from.Open(ctx, fileName(row, file), 0)
		if err != nil {
			return err
		}
		size, err := io.Copy(into, io.LimitReader(content, int64(file.Bytes)+1))
		if err := errors.Join(err, content.Close()); err != nil {
			return err
		}
		if size != int64(file.Bytes) {
			return files.ErrMissing
		}
	}
	return nil
}

// excuseMissing lets an export leave out an image that was erased meanwhile, or is known to be lost. Any other
// fails it, since a wrong flag would otherwise give a backup without images.
func excuseMissing(ctx context.Context, db *mediadb.Client, row *mediadb.Image) error {
	isExpected, err := db.Image.Query().Where(image.Name(row.Name), image.Ready(true), image.Lost(false)).Exist(ctx)
	if !isExpected || err != nil {
		return err
	}
	return fmt.Errorf("the store lacks a file of %s; check --s3 or --images-folder, and if the file is lost run madang rebuild, after which exports leave that image out", addressOf(row))
}

func writeImage(to *archive.Writer, row *mediadb.Image, content []byte) error {
	for chunk := range slices.Chunk(content, chunkBytes) {
		if err := to.Write(&ChunkRecord{Image: row.ID, Data: chunk}); err != nil {
			return err
		}
	}
	return to.Write(&ImageRecord{
		ID: row.ID, Name: row.Name, Uploader: row.UploaderID, EverUsed: row.EverUsed,
		Files: batch.Map(row.Files, func(f stored.File) FileRecord { return FileRecord{Variant: f.Variant, Type: f.Type, Bytes: f.Bytes} }),
	})
}
