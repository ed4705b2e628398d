package moderation

import (
	"cmp"
	"context"

	"madang/contract/call"
	"madang/contract/event"
	"madang/contract/viewer"
	"madang/ent/moderationdb"
	"madang/ent/moderationdb/predicate"
	"madang/ent/moderationdb/report"
	"madang/ent/moderationdb/stored"
	"madang/internal/ids"
	"madang/internal/store"
	"madang/internal/store/sqldb"
	"madang/internal/text"
)

const maxNote = 1000

// Report asks staff to look at a post. It replaces the viewer's earlier report of it.
func (s *Service) Report(ctx context.Context, by viewer.Viewer, post event.PostRef, reason string, typedNote *string) error {
	note, badNote := text.Optional("note", typedNote, maxNote)
	if err := cmp.Or(by.MustSignIn(), badNote); err != nil {
		return err
	}
	seen, err := s.requireAll(ctx, by, post)
	if err != nil {
		return err
	}
	if err := cmp.Or(by.MayWrite(), call.MayAddTo(seen[0].sight, errNoPost(post))); err != nil {
		return err
	}
	err = store.Exec(ctx, s.db, func(tx *transaction) error {
		id := tx.NewID()
		return tx.DB.Report.Create().SetID(id).SetPost(keyOf(post)).SetAuthorID(seen[0].Author).SetReporterID(by.User).
			SetReason(reason).SetNote(note).SetFiledAt(id.Time()).OnConflictColumns(report.FieldPost, report.FieldReporterID).
			UpdateReason().UpdateNote().UpdateFiledAt().UpdateClosed().Exec(ctx)
	})
	if err == nil {
		_ = s.requeue(ctx, post) // It may have been hidden meanwhile. If this fails, staff dismiss one report more.
	}
	return err
}

// Dismiss closes a post's reports for good.
func (s *Service) Dismiss(ctx context.Context, by viewer.Viewer, post event.PostRef) (*Action, error) {
	if err := by.MustSignIn(); err != nil {
		return nil, err
	}
	dismissed, err := s.findReported(ctx, by, post)
	if err := cmp.Or(err, by.MayModerate()); err != nil {
		return nil, err
	}
	return store.Write(ctx, s.db, func(tx *transaction) (*Action, error) {
		err := sqldb.Drain(func(limit int) (int, error) {
			return deleteReports(ctx, tx, report.Post(keyOf(post)), limit)
		})
		if err != nil {
			return nil, err
		}
		return insertAction(ctx, tx, Action{Kind: string(event.Dismiss), ActorID: by.User, Posts: []stored.Post{dismissed}})
	})
}

// findReported lets staff find a deleted post by its reports. Others must not learn whether it has any.
func (s *Service) findReported(ctx context.Context, by viewer.Viewer, post event.PostRef) (stored.Post, error) {
	if by.IsStaff() {
		row, err := s.db.Read.Report.Query().Where(report.Post(keyOf(post))).First(ctx)
		if err == nil {
			return named(post, row.AuthorID), nil
		} else if !moderationdb.IsNotFound(err) {
			return stored.Post{}, err
		}
	}
	seen, err := s.requireAll(ctx, by, post)
	if err != nil {
		return stored.Post{}, err
	}
	return named(post, seen[0].Author), nil
}

// dropReports erases what a user who has left wrote to staff. The log keeps only that user's ID.
func (s *Service) dropReports(ctx context.Context, ended event.Deletion) error {
	return store.Drain(ctx, s.db, func(tx *transaction, limit int) (int, error) {
		return deleteReports(ctx, tx, report.ReporterID(ended.User), limit)
	})
}

func deleteReports(ctx context.Context, tx *transaction, which predicate.Report, limit int) (int, error) {
	return store.DeleteFound(ctx, tx.DB.Report.Query().Where(which).Limit(limit).IDs, func(found []ids.ID) (int, error) {
		return tx.DB.Report.Delete().Where(report.IDIn(found...)).Exec(ctx)
	})
}
