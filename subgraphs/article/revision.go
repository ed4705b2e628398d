package article

import (
	"cmp"
	"context"

	"entgo.io/ent/dialect/sql"

	"madang/contract/event"
	"madang/contract/viewer"
	"madang/contract/visibility"
	"madang/ent/articledb"
	"madang/ent/articledb/predicate"
	"madang/ent/articledb/revision"
	"madang/internal/ids"
	"madang/internal/store/sqldb"
)

// Revisions is an article's earlier versions, newest first. isShown is false for all but its author and staff.
func (s *Service) Revisions(ctx context.Context, by viewer.Viewer, ref event.ArticleRef) (rows []*articledb.Revision, isShown bool, err error) {
	if by.IsGuest() {
		return nil, false, nil
	}
	state, err := s.checkArticle(ctx, ref)
	if state.Sight(by) == visibility.None || !by.IsAuthorOrStaff(state.Author) {
		return nil, false, err
	}
	rows, err = revisionLoader(s.db.Read, revisionsOf(ref)).Load(ctx, func(short func(*sql.Selector)) ([]*articledb.Revision, error) {
		return s.db.Read.Revision.Query().Where(revisionsOf(ref), short).Order(revision.ByVersion(sql.OrderDesc())).All(ctx)
	})
	return rows, true, err
}

func revisionLoader(db *articledb.Client, among ...predicate.Revision) sqldb.LongColumn[*articledb.Revision] {
	return sqldb.LongColumn[*articledb.Revision]{
		Names: []string{revision.FieldBody},
		ID:    func(row *articledb.Revision) ids.ID { return row.ID },
		Reread: func(ctx context.Context, revisions []ids.ID) ([]*articledb.Revision, error) {
			return db.Revision.Query().Where(among...).Where(revision.IDIn(revisions...)).All(ctx)
		},
	}
}

func revisionsOf(ref event.ArticleRef) predicate.Revision {
	return revision.And(revision.BoardID(ref.Board), revision.ArticleID(ref.ID))
}

// keepRevision saves the version that an edit is about to replace.
func keepRevision(ctx context.Context, tx *transaction, row *articledb.Article) error {
	err := tx.DB.Revision.Create().SetID(tx.NewID()).SetBoardID(row.BoardID).SetArticleID(row.ID).SetVersion(row.Version).
		SetWrittenAt(*cmp.Or(row.EditedAt, new(row.ID.TimeOr(row.CreatedAt)))).SetTitle(row.Title).SetBody(row.Body).Exec(ctx)
	if err != nil || row.Version <= event.MaxRevisions {
		return err
	}
	return dropRevisions(ctx, tx, refOf(row), row.Version-event.MaxRevisions)
}

func dropRevisions(ctx context.Context, tx *transaction, ref event.ArticleRef, upTo int) error {
	_, err := tx.DB.Revision.Delete().Where(revisionsOf(ref), revision.VersionLTE(upTo)).Exec(ctx)
	return err
}
