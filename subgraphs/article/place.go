package article

import (
	"context"
	"slices"

	"entgo.io/ent/dialect/sql"

	"madang/contract/event"
	"madang/contract/viewer"
	"madang/ent/articledb"
	"madang/ent/articledb/article"
	"madang/internal/batch"
	"madang/internal/ids"
	"madang/internal/store"
	"madang/internal/store/sqldb"
)

// alteration changes a copy of an article's row in any way but an edit.
type alteration func(*articledb.Article)

// alterOne is alter for a mutation. If that changes anything, and logged has a kind, it goes in the moderation log.
func (s *Service) alterOne(ctx context.Context, by viewer.Viewer, ref event.ArticleRef, logged event.StaffAction, how alteration) (*event.ArticleChange, error) {
	return store.Write(ctx, s.db, func(tx *transaction) (*event.ArticleChange, error) {
		// The count is locked before the article, as in Create, so that the two cannot deadlock.
		if err := lockCount(ctx, tx, ref.Board); err != nil {
			return nil, err
		}
		row, err := find(ctx, tx.DB, ref, sqldb.ForUpdate)
		if err != nil {
			return nil, err
		}
		changes, err := alter(ctx, tx, by.User, how, row)
		if len(changes) == 0 || err != nil {
			return changeOf(row), err
		}
		if logged.Kind != "" {
			logged.ID, logged.Actor, logged.User, logged.Post = tx.NewID(), by.User, row.AuthorID, ref.Post()
			tx.Emit(event.StaffActed.Event(ref.Board, logged))
		}
		return changes[0], nil
	})
}

// alterAll is alter for articles of any boards. It reads no body that it can do without.
func (s *Service) alterAll(ctx context.Context, actor ids.ID, refs []event.ArticleRef, how alteration) error {
	shard := func(ref event.ArticleRef) ids.ID { return ref.Board }
	return store.ExecEach(ctx, s.db, refs, shard, func(tx *transaction, refs []event.ArticleRef) error {
		locks := map[ids.ID]int{}
		for _, ref := range refs {
			locks[ref.Board] = 0
		}
		if err := addToCounts(ctx, tx, locks); err != nil {
			return err
		}
		rows, err := tx.DB.Article.Query().Where(matchingRefs(refs), sqldb.ForUpdate).Select(allButBody...).All(ctx)
		for i := 0; i < len(rows) && err == nil; i++ {
			if !hasCurrentExcerpt(rows[i]) {
				rows[i], err = find(ctx, tx.DB, refOf(rows[i]))
			}
		}
		if err == nil {
			_, err = alter(ctx, tx, actor, how, rows...)
		}
		return err
	})
}

// alter is the one way to another board, state or author, for locked rows whose counts are locked too. It keeps the list of
// the board that each was posted to exact, and all other lists follow from the events. It returns those, and
// has none for an article that is gone for good, or that readers see as they did.
func alter(ctx context.Context, tx *transaction, actor ids.ID, how alteration, rows ...*articledb.Article) (changes []*event.ArticleChange, err error) {
	byGain := map[int][]*event.ArticleChange{}
	for _, old := range rows {
		row, before := new(*old), placeOf(old)
		how(row)
		isSeen := before != placeOf(row) || old.Locked != row.Locked || old.AuthorID != row.AuthorID
		if before.State.IsFinal() || !isSeen && old.Held == row.Held && slices.Equal(old.Marks, row.Marks) {
			continue
		}
		if isSeen && row.Version == old.Version {
			row.Changes++
		}
		if err := saveState(ctx, tx, row); err != nil {
			return nil, err
		}
		if !isSeen {
			continue
		}
		change, gain := changeOf(row), listedAtHome(row)-listedAtHome(old)
		if before != placeOf(row) {
			change.Before = &before
		}
		changes, byGain[gain] = append(changes, change), append(byGain[gain], change)
	}
	for _, gain := range []int{-1, +1} {
		if err := countAtHome(ctx, tx, gain, byGain[gain]); err != nil {
			return nil, err
		}
	}
	for _, change := range changes {
		emitChange(tx, actor, change)
	}
	return changes, nil
}

func countAtHome(ctx context.Context, tx *transaction, gain int, changes []*event.ArticleChange) error {
	if len(changes) == 0 {
		return nil
	}
	counts, err := addToBoards(ctx, tx, gain, batch.Map(changes, func(c *event.ArticleChange) event.ArticleRef { return c.Article.ArticleRef })...)
	if err != nil {
		return err
	}
	for _, change := range changes {
		change.BoardCount = countOf(counts[change.Article.Board])
	}
	return nil
}

func saveState(ctx context.Context, tx *transaction, row *articledb.Article) error {
	update := tx.DB.Article.Update().Where(article.ID(row.ID), article.BoardID(row.BoardID)).
		SetVersion(row.Version).SetChanges(row.Changes).SetMovedTo(row.MovedTo).SetDeleted(row.Deleted).SetLocked(row.Locked).
		SetHeld(row.Held).SetWithheld(isWithheld(row)).SetUnlisted(isUnlisted(row)).SetAuthorID(row.AuthorID)
	if len(row.Marks) > 0 {
		update.SetMarks(row.Marks)
	}
	if row.Deleted {
		row.Title, row.Body, row.Excerpt, row.BodyImage, row.AuthorName, row.Attachments = "", "", "", "", "", nil
		update.SetTitle("").SetBody("").SetExcerpt("").SetBodyImage("").SetAuthorName("").ClearAttachments()
	}
	if row.Deleted || row.AuthorID == 0 {
		if err := dropRevisions(ctx, tx, refOf(row), row.Version); err != nil {
			return err
		}
	}
	return update.Exec(ctx)
}

// isWithheld is the value of that column.
func isWithheld(row *articledb.Article) bool { return row.Held || row.Marks.Hide() }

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
