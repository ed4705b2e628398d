package media

import (
	"context"
	"errors"
	"fmt"

	"entgo.io/ent/dialect/sql"
	"golang.org/x/sync/errgroup"

	"madang/contract/upload"
	"madang/ent/mediadb"
	"madang/ent/mediadb/image"
	"madang/ent/mediadb/stored"
	"madang/internal/fault"
	"madang/subgraphs/media/files"
)

// Settings is what the operator chooses. With neither a folder nor S3, the site takes no uploads.
type Settings struct {
	Folder string
	// S3 is the address of a bucket, in which Namespace names the site's folder.
	S3, Namespace string
	// DailyBytes is how much a member may add to the store in 24 hours. Zero is no limit.
	DailyBytes int
}

var errNoStore = errors.New("the site has images, but no store for them; give the --s3 or --images-folder that it took them with")

// open gives nil if there is no store.
func (s Settings) open() (files.Store, error) {
	switch {
	case s.S3 != "":
		bucket, err := files.NewS3(s.S3, s.Namespace)
		if err != nil {
			return nil, fmt.Errorf("--s3: %w", err)
		}
		return bucket, nil
	case s.Folder != "":
		return files.Folder(s.Folder), nil
	}
	return nil, nil
}

// requireSameStore refuses a flag that was added or left out, since a flag moves no files.
func requireSameStore(ctx context.Context, db *mediadb.Client, given files.Store) error {
	newest, err := db.Image.Query().Where(image.Ready(true)).Order(image.ByID(sql.OrderDesc())).First(ctx)
	switch {
	case err != nil:
		return mediadb.MaskNotFound(err)
	case given == nil:
		return errNoStore
	case newest.Store == given.Kind():
		return nil
	case newest.Store == files.KindS3:
		return errors.New("the site keeps its images in S3; give its --s3, or move the site with madang export and madang import")
	}
	return errors.New("the site keeps its images in a folder, and --s3 would start with none; leave the flag out, or move the site with madang export and madang import")
}

// fileName is a file's name in the store, and the end of its address.
func fileName(row *mediadb.Image, file stored.File) string { return row.Name + file.Variant }

func fileOf(row *mediadb.Image, variant upload.Variant) (stored.File, bool) {
	for _, file := range row.Files {
		if file.Variant == string(variant) {
			return file, true
		}
	}
	return stored.File{}, false
}

// eachFile works on all of an image's files at once. It lets each finish, so that none is still being written
// when its caller cleans up.
func eachFile(row *mediadb.Image, work func(index int, name string) error) error {
	var running errgroup.Group
	for i, file := range row.Files {
		running.Go(func() error { return work(i, fileName(row, file)) })
	}
	return running.Wait()
}

// putFiles takes the contents in the order of the row's files.
func putFiles(ctx context.Context, into files.Store, row *mediadb.Image, contents [][]byte) error {
	return eachFile(row, func(i int, name string) error { return into.Put(ctx, name, row.Files[i].Type, contents[i]) })
}

func (s *Service) deleteFiles(ctx context.Context, row *mediadb.Image) error {
	return storeFailed(eachFile(row, func(_ int, name string) error { return s.files.Delete(ctx, name) }))
}

// storeFailed gives the client's view of a store's error.
func storeFailed(err error) error {
	switch {
	case err == nil:
		return nil
	case errors.Is(err, files.ErrFull):
		return fault.Full("images", err)
	}
	return fault.Outage("the store of images", err)
}
