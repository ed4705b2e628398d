package media

import (
	"context"
	"slices"
	"time"

	"madang/ent/mediadb"
	"madang/ent/mediadb/image"
	"madang/ent/mediadb/predicate"
	"madang/ent/mediadb/usage"
	"madang/internal/admin/verify"
	"madang/internal/batch"
	"madang/internal/ids"
	"madang/internal/store"
	"madang/internal/store/sqldb"
)

// The sweep takes the due images of one uploader at a time. Each step is safe to repeat, and the rows say what
// is left, so it needs no broker and survives a kill. A lease only spares other processes the same work.

const (
	// keepUnused is how long an image stays after its upload, or after its last use has gone.
	keepUnused = 24 * time.Hour
	sweepPoll  = time.Second
	// sweepLease is how soon images are taken up again after a step has failed, or their process was killed.
	sweepLease = time.Minute
	// sweepSize is how many images share one reading of their uploader's posts.
	sweepSize = 500
)

// sweep is the work on some images of one uploader.
type sweep struct {
	uploader ids.ID
	names    []string
	// leasedUntil is their due time, unless something has made them due again.
	leasedUntil time.Time
	// isDeleted is whether the uploader's account has ended.
	isDeleted bool
	at        scan
}

func (s *Service) isNotDue() predicate.Image {
	return image.Or(image.DueAtIsNil(), image.DueAtGT(s.instant(0)))
}

func (s *Service) makeDue(ctx context.Context, names []string) error {
	return s.updateEach(ctx, names, func(update *mediadb.ImageUpdate) { update.SetDueAt(s.instant(0)) })
}

// sweepOnce does one bounded step. After a failure the images wait for their lease to end, so that one uploader
// cannot hold up the others.
func (s *Service) sweepOnce(ctx context.Context) (more bool, err error) {
	work := s.sweeping
	s.sweeping = nil
	switch {
	case work == nil:
		return s.takeDue(ctx)
	case work.at.stage == scanEnded:
		return true, s.conclude(ctx, work)
	}
	if err := s.readNextPlaces(ctx, work); err != nil {
		return false, err
	}
	s.sweeping = work
	return true, nil
}

func (s *Service) takeDue(ctx context.Context) (more bool, err error) {
	isDue := image.DueAtLTE(s.instant(0))
	first, err := s.db.Read.Image.Query().Where(isDue).Order(image.ByDueAt()).First(ctx)
	if err != nil {
		return false, mediadb.MaskNotFound(err)
	}
	rows, err := s.db.Read.Image.Query().Where(isDue, image.UploaderID(first.UploaderID)).Limit(sweepSize).All(ctx)
	if err != nil {
		return false, err
	}
	work := &sweep{uploader: first.UploaderID, names: batch.Map(rows, nameOf), leasedUntil: s.instant(sweepLease), at: scan{member: first.UploaderID}}
	if err := s.updateEach(ctx, work.names, func(update *mediadb.ImageUpdate) { update.SetDueAt(work.leasedUntil) }); err != nil {
		return false, err
	}
	if err := s.askAboutUploader(ctx, work); err != nil {
		return false, err
	}
	if !work.isDeleted && !slices.ContainsFunc(rows, func(row *mediadb.Image) bool { return row.Ready && s.hasExpired(row) }) {
		// No image is at stake, so no post needs reading.
		return true, s.settleAll(ctx, work, func(*mediadb.Image) bool { return false })
	}
	s.sweeping = work
	return true, nil
}

func nameOf(row *mediadb.Image) string { return row.Name }

func (s *Service) hasExpired(row *mediadb.Image) bool {
	return row.UnusedSince != nil && !row.UnusedSince.After(s.instant(-keepUnused))
}

func (s *Service) askAboutUploader(ctx context.Context, work *sweep) error {
	deleted, err := s.deletedAmong(ctx, work.uploader)
	work.isDeleted = deleted[work.uploader]
	return err
}

// readNextPlaces makes up for any event that is late or lost. The posts of a deleted account lose their author
// one by one, so those without an author are read second. None can then slip between the two.
func (s *Service) readNextPlaces(ctx context.Context, work *sweep) error {
	places, next, err := s.scanPage(ctx, work.at)
	if err != nil {
		return err
	}
	if err := s.derive(ctx, places...); err != nil {
		return err
	}
	if work.at = next; next.stage != scanEnded || next.member == 0 {
		return nil
	}
	err = s.askAboutUploader(ctx, work)
	if work.isDeleted {
		work.at = scan{}
	}
	return err
}

// conclude follows a whole scan, after which an image without a stored use has none.
func (s *Service) conclude(ctx context.Context, work *sweep) error {
	return s.settleAll(ctx, work, func(row *mediadb.Image) bool { return work.isDeleted || s.hasExpired(row) })
}

func (s *Service) settleAll(ctx context.Context, work *sweep, mayGo func(*mediadb.Image) bool) error {
	return verify.Each(ctx, work.names, func(ctx context.Context, name string) error {
		row, err := store.Write(ctx, s.db, func(tx *transaction) (*mediadb.Image, error) { return settle(ctx, tx, work, name, mayGo) })
		if err != nil || row.Ready {
			return mediadb.MaskNotFound(err)
		}
		if err := s.deleteFiles(ctx, row); err != nil {
			return err
		}
		_, err = s.db.Autocommit.Image.Delete().Where(image.Name(name)).Exec(ctx)
		return err
	})
}

// settle gives an image up, or says when to look at it again.
func settle(ctx context.Context, tx *transaction, work *sweep, name string, mayGo func(*mediadb.Image) bool) (*mediadb.Image, error) {
	row, err := tx.DB.Image.Query().Where(image.Name(name), sqldb.ForUpdate).Only(ctx)
	if err != nil || !row.Ready {
		return row, err
	}
	isUsed, err := tx.DB.Usage.Query().Where(usage.Name(name)).Exist(ctx)
	if err != nil {
		return nil, err
	}
	update := tx.DB.Image.Update().Where(image.Name(name))
	if work.isDeleted {
		update.SetUploaderID(0)
	}
	switch {
	case !isUsed && mayGo(row):
		row.Ready = false
		update.SetReady(false)
	case row.DueAt == nil || !row.DueAt.Equal(work.leasedUntil):
		// Something has happened to it meanwhile, and the next sweep must see that.
	case isUsed || row.UnusedSince == nil:
		update.ClearDueAt()
	default:
		update.SetDueAt(row.UnusedSince.Add(keepUnused))
	}
	return row, update.Exec(ctx)
}
