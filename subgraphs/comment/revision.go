package comment

import (
	"cmp"
	"context"

	"entgo.io/ent/dialect/sql"

	"madang/contract/event"
	"madang/contract/viewer"
	"madang/ent/commentdb"
	"madang/ent/commentdb/predicate"
	"madang/ent/commentdb/revision"
	"madang/internal/ids"
	"madang/internal/store/sqldb"
)

// Revisions is a comment's earlier versions, newest first. isShown is false for all but its author and staff.
func (s *Service) Revisions(ctx context.Context, by viewer.Viewer, of *Comment) (rows []*commentdb.Revision, isShown bool, err error) {
	if isShown = of.IsWhole(by) && by.IsAuthorOrStaff(of.AuthorID); !isShown || of.Version == 1 {
		return nil, isShown, nil
	}
	own := revisionsOf(refOf(of.Comment))
	rows, err = revisionLoader(s.db.Read, own).Load(ctx, func(short func(*sql.Selector)) ([]*commentdb.Revision, error) {
		return s.db.Read.Revision.Query().Where(own, short).Order(revision.ByVersion(sql.OrderDesc())).All(ctx)
	})
	return rows, true, err
}

func revisionLoader(db *commentdb.Client, among ...predicate.Revision) sqldb.LongColumn[*commentdb.Revision] {
	return sqldb.LongColumn[*commentdb.Revision]{
		Names: []string{revision.FieldBody},
		ID:    func(row *commentdb.Revision) ids.ID { return row.ID },
		Reread: func(ctx context.Context, revisions []ids.ID) ([]*commentdb.Revision, error) {
			return db.Revision.Query().Where(among...).Where(revision.IDIn(revisions...)).All(ctx)
		},
	}
}

func revisionsOf(ref event.CommentRef) predicate.Revision {
	return revision.And(revision.ArticleID(ref.Article), revision.CommentID(ref.ID))
}

// keepRevision saves the version that an edit is about to replace.
func keepRevision(ctx context.Context, tx *transaction, row *commentdb.Comment) error {
	err := tx.DB.Revision.Create().SetID(tx.NewID()).SetArticleID(row.ArticleID).SetCommentID(row.ID).SetVersion(row.Version).
		SetWrittenAt(*cmp.Or(row.EditedAt, new(row.ID.TimeOr(row.CreatedAt)))).SetBody(row.Body).Exec(ctx)
	if err != nil || row.Version <= event.MaxRevisions {
		return err
	}
	return dropRevisions(ctx, tx, refOf(row), row.Version-event.MaxRevisions)
}

func dropRevisions(ctx context.Context, tx *transaction, ref event.CommentRef, upTo int) error {
	_, err := tx.DB.Revision.Delete().Where(revisionsOf(ref), revision.VersionLTE(upTo)).Exec(ctx)
	return err
}
