package media

import (
	"context"
	"errors"
	"slices"
	"sync/atomic"

	"madang/contract/upload"
	"madang/ent/mediadb"
	"madang/ent/mediadb/image"
	"madang/ent/mediadb/usage"
	"madang/graph"
	"madang/internal/admin/verify"
	"madang/internal/batch"
	"madang/internal/host"
	"madang/internal/ids"
	"madang/subgraphs/media/files"
)

func (s *Service) declareChecks(h *host.Host) {
	images := verify.Keys(verify.Keyset(func(row *mediadb.Image) ids.ID { return row.ID }, func(ctx context.Context, after ids.ID) ([]*mediadb.Image, error) {
		return s.db.Read.Image.Query().Where(image.IDGT(after)).Order(image.ByID()).Limit(verify.PageSize).Select(image.FieldName).All(ctx)
	}), nameOf)
	usedPlaces := verify.Keyset(verify.Itself, func(ctx context.Context, after string) ([]string, error) {
		return s.db.Read.Usage.Query().Where(usage.PlaceGT(after)).Order(usage.ByPlace()).Limit(verify.PageSize).Unique(true).Select(usage.FieldPlace).Strings(ctx)
	})
	h.AddChecks(
		verify.Check[string]{What: "files of an image", Stage: verify.Owned, Walk: images, Compare: s.compareFiles, Repair: s.noteLostFiles},
		s.usesTable("images in use", s.walkUploadersPlaces).Check(),
		s.usesTable("stored use of images", verify.Keys(usedPlaces, parsePlace)).Check(),
		verify.Check[string]{What: "uploader of an image", Stage: verify.Derived, Walk: images, Compare: s.compareUploaders, Repair: s.makeDue},
	)
}

// walkUploadersPlaces scans each member who has images. Nobody else's post can use one, so a site pays nothing
// for those.
func (s *Service) walkUploadersPlaces(ctx context.Context, position string) ([]place, string, error) {
	var at scan
	ids.Split(position, &at.member, &at.stage, &at.after)
	if at.stage == scanProfile {
		next, err := s.db.Read.Image.Query().Where(image.UploaderIDGTE(at.member)).Order(image.ByUploaderID()).Select(image.FieldUploaderID).First(ctx)
		if err != nil {
			return nil, "", mediadb.MaskNotFound(err)
		}
		at.member = next.UploaderID
	}
	places, at, err := s.scanPage(ctx, at)
	if at.stage == scanEnded {
		at = scan{member: at.member + 1}
	}
	// The logo is in every member's scan, and must be reported once.
	places = slices.DeleteFunc(places, func(p place) bool { return p == logo && position != "" })
	return places, ids.Join(at.member, at.stage, at.after), err
}

func (s *Service) readyAmong(ctx context.Context, names []string) ([]*mediadb.Image, error) {
	return s.db.Read.Image.Query().Where(image.NameIn(names...), image.Ready(true)).Order(image.ByID()).All(ctx)
}

func addressOf(row *mediadb.Image) string { return upload.Name(row.Name).URL(upload.Full) }

func (s *Service) compareFiles(ctx context.Context, names []string) ([]verify.Suspect[string], error) {
	rows, err := s.readyAmong(ctx, names)
	if err != nil {
		return nil, err
	}
	return verify.Gather(ctx, rows, func(ctx context.Context, row *mediadb.Image) ([]verify.Suspect[string], error) {
		switch isLost, err := s.lacksFile(ctx, row); {
		case err != nil || isLost == row.Lost:
			return nil, err
		case isLost:
			return []verify.Suspect[string]{verify.Differs(row.Name, addressOf(row), "one missing or of another size", "all in the store")}, nil
		}
		return []verify.Suspect[string]{verify.Differs(row.Name, addressOf(row), "all back in the store", "one lost")}, nil
	})
}

func (s *Service) lacksFile(ctx context.Context, row *mediadb.Image) (bool, error) {
	if s.files == nil {
		return false, errNoStore
	}
	var lacks atomic.Bool
	err := eachFile(row, func(i int, name string) error {
		size, err := s.files.Size(ctx, name)
		if errors.Is(err, files.ErrMissing) || err == nil && size != int64(row.Files[i].Bytes) {
			lacks.Store(true)
			return nil
		}
		return err
	})
	return lacks.Load(), storeFailed(err)
}

// noteLostFiles is all that a repair can do, and lets exports go on. It deletes nothing, since the files may only
// be on a disk that is not mounted.
func (s *Service) noteLostFiles(ctx context.Context, names []string) error {
	rows, err := s.readyAmong(ctx, names)
	if err != nil {
		return err
	}
	return verify.Each(ctx, rows, func(ctx context.Context, row *mediadb.Image) error {
		isLost, err := s.lacksFile(ctx, row)
		if err != nil {
			return err
		}
		if isLost {
			s.log.WarnContext(ctx, "an image has lost a file, which only a backup can bring back", "image", row.ID)
		}
		return s.db.Autocommit.Image.Update().Where(image.Name(row.Name)).SetLost(isLost).Exec(ctx)
	})
}

// compareUploaders finds the images of deleted accounts that the sweep is not about to take up.
func (s *Service) compareUploaders(ctx context.Context, names []string) (suspects []verify.Suspect[string], err error) {
	rows, err := s.readyAmong(ctx, names)
	if err != nil {
		return nil, err
	}
	deleted, err := s.deletedAmong(ctx, batch.Map(rows, func(row *mediadb.Image) ids.ID { return row.UploaderID })...)
	for _, row := range rows {
		if row.UploaderID != 0 && deleted[row.UploaderID] && (row.DueAt == nil || row.DueAt.After(s.instant(sweepLease))) {
			suspects = append(suspects, verify.Differs(row.Name, addressOf(row), graph.UserID(row.UploaderID), "none, as that account was deleted"))
		}
	}
	return suspects, err
}
