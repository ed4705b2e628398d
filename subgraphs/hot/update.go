package hot

import (
	"context"

	"madang/ent/hotdb"
	"madang/ent/hotdb/tally"
	"madang/event"
	"madang/internal/sqldb"
	"madang/internal/store"
)

// update lets change alter an article's counts and say whether it did, and then moves the article in
// its lists. It does that after a repeated event too, since the first attempt may not have got so far.
func (s *Service) update(ctx context.Context, article event.ArticleRef, change func(*hotdb.Tally) bool) error {
	if article.ID < s.calendar.oldestKept() {
		return nil
	}
	var was, is Ranked
	err := store.Exec(ctx, s.db, func(tx *transaction) error {
		row, err := tx.DB.Tally.Query().Where(tally.ID(article.ID), sqldb.ForUpdate).Only(ctx)
		if hotdb.IsNotFound(err) {
			row = &hotdb.Tally{ID: article.ID, BoardID: article.Board}
		} else if err != nil {
			return err
		}
		if was = s.weights.rank(row); row.Deleted || !change(row) {
			is = was
			return nil
		}
		row.Revision++
		is = s.weights.rank(row)
		return save(ctx, tx, row)
	})
	if err != nil {
		return err
	}
	return s.move(ctx, was, is)
}

func save(ctx context.Context, tx *transaction, t *hotdb.Tally) error {
	if t.Revision == 1 {
		return sqldb.RetryIfTaken(tx.DB.Tally.Create().SetID(t.ID).SetBoardID(t.BoardID).SetRevision(t.Revision).SetDeleted(t.Deleted).
			SetLikes(t.Likes).SetLikesVersion(t.LikesVersion).SetComments(t.Comments).SetCommentsVersion(t.CommentsVersion).SetViews(t.Views).Exec(ctx))
	}
	return tx.DB.Tally.Update().Where(tally.ID(t.ID)).SetRevision(t.Revision).SetDeleted(t.Deleted).
		SetLikes(t.Likes).SetLikesVersion(t.LikesVersion).SetComments(t.Comments).SetCommentsVersion(t.CommentsVersion).SetViews(t.Views).Exec(ctx)
}

// move adds the new entry before it removes the old, so that no reader finds the article missing.
func (s *Service) move(ctx context.Context, was, is Ranked) error {
	day := s.calendar.dayOf(is.Article.ID)
	lists := []list{{day: day}, {day: day, board: is.Article.Board}}
	if is.Score > 0 {
		if err := s.tops.Add(ctx, is.entry(), lists...); err != nil {
			return err
		}
	}
	if _, err := s.ranks.Put(ctx, is.Article.ID, &is); err != nil || was == is || was.Score == 0 {
		return err
	}
	for _, l := range lists {
		if err := s.tops.Remove(ctx, l, was.entry()); err != nil {
			return err
		}
	}
	return nil
}

const sweepBatch = 1000

// sweep deletes a batch of the rows of days that are no longer kept. Their keys in Redis expire by themselves.
func (s *Service) sweep(ctx context.Context) (more bool, err error) {
	tallies := s.db.Autocommit.Tally
	old, err := tallies.Query().Where(tally.IDLT(s.calendar.oldestKept())).Limit(sweepBatch).IDs(ctx)
	if len(old) == 0 || err != nil {
		return false, err
	}
	_, err = tallies.Delete().Where(tally.IDIn(old...)).Exec(ctx)
	return true, err
}
