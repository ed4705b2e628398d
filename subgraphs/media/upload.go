package media

import (
	"cmp"
	"context"
	"errors"
	"io"
	"strconv"
	"time"

	"madang/contract/upload"
	"madang/contract/viewer"
	"madang/ent/mediadb"
	"madang/ent/mediadb/image"
	"madang/ent/mediadb/stored"
	"madang/internal/batch"
	"madang/internal/fault"
	"madang/internal/ids"
	"madang/internal/store"
	"madang/subgraphs/media/picture"
)

const (
	// transferTimeout bounds writing all the files of an image, or reading them for an export.
	transferTimeout = time.Minute
	cleanUpTimeout  = 5 * time.Second
	// abandonAfter is when the sweep takes an upload that is not ready for one that failed, or whose process died.
	abandonAfter = 10 * time.Minute
	busyRetry    = 5 * time.Second
)

// The refusals of a file for its size.
var (
	ErrTooManyBytes  = fault.OverLimit(fault.RequestTooLarge, "an image may have at most %d bytes", picture.MaxBytes)
	ErrTooManyPixels = fault.OverLimit(fault.TooManyPixels, "an image may have at most %d pixels, all frames counted", picture.MaxPixels)
	errTooManyFrames = fault.OverLimit(fault.TooManyPixels, "an animation may have at most "+strconv.Itoa(picture.MaxFrames)+" frames, and %d pixels in all", picture.MaxPixels)
	errTooComplex    = fault.OverLimit(fault.TooManyPixels, "the image is too large for the way that it is encoded; a plain JPEG may have %d pixels", picture.MaxPixels)
)

// Upload stores an image, and returns once its files are durable. open is called only if the viewer may upload.
func (s *Service) Upload(ctx context.Context, by viewer.Viewer, open func() (io.Reader, error)) (upload.Name, error) {
	if err := s.mayUpload(by); err != nil {
		return "", err
	}
	// One byte stands for a file whose size is not known yet.
	if err := s.checkAllowance(ctx, by.User, 1); err != nil {
		return "", err
	}
	file, err := open()
	if err != nil {
		return "", err
	}
	made, err := s.process(ctx, by.User, file)
	if err != nil {
		return "", err
	}
	name := upload.New(by.User, made.Width, made.Height, made.Full.Type)
	return name, s.save(ctx, name, by.User, made)
}

func (s *Service) mayUpload(by viewer.Viewer) error {
	switch err := cmp.Or(by.MustSignIn(), by.MayWrite()); {
	case err != nil:
		return err
	case by.ReadOnly:
		return fault.New(fault.ReadOnly, "this API token may only read")
	case !s.TakesUploads():
		return fault.New(fault.NoUploads, "this site takes no uploads")
	}
	return nil
}

func (s *Service) process(ctx context.Context, uploader ids.ID, from io.Reader) (*picture.Picture, error) {
	received, err := s.spool.receive(uploader, from)
	if err != nil {
		return nil, err
	}
	defer received.discard()
	made, err := s.pictures.Process(ctx, received.file, int64(received.size))
	if other, ok := errors.AsType[*picture.FormatError](err); ok {
		return nil, fault.WrongFormat(other.Format, other.Error())
	}
	switch {
	case errors.Is(err, picture.ErrTooManyBytes):
		return nil, ErrTooManyBytes
	case errors.Is(err, picture.ErrTooManyFrames):
		return nil, errTooManyFrames
	case errors.Is(err, picture.ErrTooComplex):
		return nil, errTooComplex
	case errors.Is(err, picture.ErrTooManyPixels):
		return nil, ErrTooManyPixels
	case errors.Is(err, picture.ErrDamaged):
		return nil, fault.New(fault.DamagedImage, "the image is damaged, and cannot be read")
	case errors.Is(err, picture.ErrBusy):
		return nil, fault.Busy("", "too many images are being processed", busyRetry)
	}
	return made, err
}

// save commits the row first, so that the sweep knows of whatever a crash leaves in the store.
func (s *Service) save(ctx context.Context, name upload.Name, uploader ids.ID, made *picture.Picture) error {
	described, contents := filesOf(made)
	if bytesOf(described) > maxImageBytes {
		return ErrTooManyBytes
	}
	row, err := store.Write(ctx, s.db, func(tx *transaction) (*mediadb.Image, error) {
		return tx.DB.Image.Create().SetID(tx.NewID()).SetName(string(name)).SetUploaderID(uploader).SetStore(s.files.Kind()).
			SetFiles(described).SetBytes(bytesOf(described)).SetUnusedSince(s.instant(0)).SetDueAt(s.instant(abandonAfter)).Save(ctx)
	})
	if err != nil {
		return err
	}
	// The row counts by now, so of uploads that race, the last to look sees all the others.
	if err := s.checkAllowance(ctx, uploader, 0); err != nil {
		s.giveUp(ctx, row)
		return err
	}
	if err := s.fill(ctx, row, contents); err != nil {
		s.giveUp(ctx, row)
		return err
	}
	return nil
}

// filesOf gives both lists in the order of upload.Variants.
func filesOf(made *picture.Picture) (described []stored.File, contents [][]byte) {
	byVariant := map[upload.Variant]picture.File{upload.Full: made.Full, upload.Thumbnail: made.Thumbnail, upload.Avatar: made.Avatar}
	for _, variant := range upload.Variants {
		file := byVariant[variant]
		described, contents = append(described, stored.File{Variant: string(variant), Type: file.Type, Bytes: len(file.Data)}), append(contents, file.Data)
	}
	return described, contents
}

func (s *Service) fill(ctx context.Context, row *mediadb.Image, contents [][]byte) error {
	ctx, cancel := context.WithTimeout(ctx, transferTimeout)
	defer cancel()
	if err := putFiles(ctx, s.files, row, contents); err != nil {
		return storeFailed(err)
	}
	saved, err := s.db.Autocommit.Image.Update().Where(image.Name(row.Name)).SetReady(true).SetDueAt(s.instant(keepUnused)).Save(ctx)
	if saved == 0 && err == nil {
		return fault.Outage("the store of images", errors.New("the sweep took the upload for abandoned"))
	}
	return err
}

// giveUp returns a failed upload's bytes to the allowance, and deletes what it can. The row stays for the sweep,
// since a store may yet finish a write that timed out. So neither failure here needs reporting.
func (s *Service) giveUp(ctx context.Context, row *mediadb.Image) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), cleanUpTimeout)
	defer cancel()
	// The update that made it ready may have been committed, though it failed. Its files stay until that is undone.
	if s.db.Autocommit.Image.Update().Where(image.Name(row.Name)).SetReady(false).SetBytes(0).SetDueAt(s.instant(abandonAfter)).Exec(ctx) == nil {
		_ = s.deleteFiles(ctx, row)
	}
}

func bytesOf(described []stored.File) int {
	return batch.Sum(described, func(file stored.File) int { return file.Bytes })
}

// instant is a time from now, as every database keeps it.
func (s *Service) instant(fromNow time.Duration) time.Time {
	return s.now().Add(fromNow).UTC().Truncate(time.Microsecond)
}
