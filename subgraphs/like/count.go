package like

import (
	"context"

	"madang/contract/event"
	"madang/ent/likedb"
	"madang/ent/likedb/likecount"
	"madang/internal/batch"
	"madang/internal/ids"
	"madang/internal/store/sqldb"
)

// lockCount locks the article's count until the transaction ends, and creates its row if there is none. That
// takes an upsert, because concurrent first likes that each tried a plain insert would deadlock.
func lockCount(ctx context.Context, tx *transaction, article event.ArticleRef) (*likedb.LikeCount, error) {
	row, err := tx.DB.LikeCount.Query().Where(likecount.ID(article.ID), sqldb.ForUpdate).Only(ctx)
	if !likedb.IsNotFound(err) {
		return row, err
	}
	err = tx.DB.LikeCount.Create().SetID(article.ID).SetBoardID(article.Board).OnConflictColumns(likecount.FieldID).
		Update(func(u *likedb.LikeCountUpsert) { u.SetIgnore(likecount.FieldVersion) }).Exec(ctx)
	if err != nil {
		return nil, err
	}
	return tx.DB.LikeCount.Get(ctx, article.ID)
}

func (s *Service) countLikes(ctx context.Context, refs []event.ArticleRef) ([]*event.Count, error) {
	articles := event.ArticleIDs(refs)
	rows, err := s.db.Read.LikeCount.Query().Where(likecount.IDIn(articles...)).All(ctx)
	return batch.OrZero(batch.Align(articles, rows, func(row *likedb.LikeCount) (ids.ID, event.Count) {
		return row.ID, event.Count{Value: row.Likes, Version: row.Version}
	})), err
}
