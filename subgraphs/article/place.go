package article

import (
	"context"

	"entgo.io/ent/dialect/sql"

	"madang/contract/event"
	"madang/contract/viewer"
	"madang/ent/articledb"
	"madang/ent/articledb/article"
	"madang/internal/store"
	"madang/internal/store/sqldb"
)

// changePlace is the one way to another board or state. It keeps the list of the board that the article was
// posted to exact, and all other lists follow from its event. alter must raise the revision. If it leaves the
// article where it was, or that is gone for good, nothing is saved.
func (s *Service) changePlace(ctx context.Context, by viewer.Viewer, ref event.ArticleRef, alter func(*articledb.Article)) (*event.ArticleChange, error) {
	return store.Write(ctx, s.db, func(tx *transaction) (*event.ArticleChange, error) {
		// The count is locked before the article, as in Create, so that the two cannot deadlock.
		if err := lockCount(ctx, tx, ref.Board); err != nil {
			return nil, err
		}
		old, err := find(ctx, tx.DB, ref, sqldb.ForUpdate)
		if err != nil {
			return nil, err
		}
		row := new(*old)
		alter(row)
		before := placeOf(old)
		if before.State.IsFinal() || before == placeOf(row) {
			return changeOf(old), nil
		}
		if row, err = savePlace(ctx, tx, row); err != nil {
			return nil, err
		}
		change := changeOf(row)
		change.Before = &before
		if gain := listedAtHome(row) - listedAtHome(old); gain != 0 {
			counts, err := addToBoards(ctx, tx, gain, ref)
			if err != nil {
				return nil, err
			}
			change.BoardCount = counts[ref.Board]
		}
		return emitChange(tx, by.User, change), nil
	})
}

func savePlace(ctx context.Context, tx *transaction, row *articledb.Article) (*articledb.Article, error) {
	update := tx.DB.Article.Update().
		SetVersion(row.Version).SetChanges(row.Changes).SetMovedTo(row.MovedTo).SetDeleted(row.Deleted).SetUnlisted(isUnlisted(row))
	if row.Deleted {
		update.SetTitle("").SetBody("").SetExcerpt("").ClearAttachments()
	}
	return save(ctx, tx, refOf(row), update)
}

func placeOf(row *articledb.Article) event.Place {
	summary := summaryOf(row)
	return event.Place{Board: summary.CurrentBoard(), State: summary.State()}
}

// listedAtHome is what the article adds to the count of the board that it was posted to.
func listedAtHome(row *articledb.Article) int {
	if place := placeOf(row); place.Board == row.BoardID && place.State.IsListed() {
		return 1
	}
	return 0
}

// isUnlisted is the value of that column.
func isUnlisted(row *articledb.Article) bool { return !row.Deleted && listedAtHome(row) == 0 }

// isListedAtHome selects by those columns. It writes "deleted = 0", which can use the index. ent would write
// "NOT deleted", which cannot.
func isListedAtHome(query *sql.Selector) {
	query.Where(sql.And(sql.EQ(query.C(article.FieldDeleted), 0), sql.EQ(query.C(article.FieldUnlisted), 0)))
}
