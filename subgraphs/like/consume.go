package like

import (
	"context"

	"madang/ent/likedb/like"
	"madang/event"
	"madang/internal/store"
)

// purgeIfDeleted closes a deleted article to likes that are on their way, and drops those it has.
func (s *Service) purgeIfDeleted(ctx context.Context, change event.ArticleChange) error {
	if !change.Article.Deleted {
		return nil
	}
	article := change.Article.ArticleRef
	err := store.Exec(ctx, s.db, func(tx *transaction) error {
		count, err := lockCount(ctx, tx, article)
		if err != nil || count.Closed {
			return err
		}
		return count.Update().SetClosed(true).SetLikes(0).AddVersion(1).Exec(ctx)
	})
	if err != nil {
		return err
	}
	return store.Drain(ctx, s.db, func(tx *transaction, limit int) (int, error) {
		likes, err := tx.DB.Like.Query().Where(like.ArticleID(article.ID)).Limit(limit).IDs(ctx)
		if err != nil {
			return 0, err
		}
		return tx.DB.Like.Delete().Where(like.ArticleID(article.ID), like.IDIn(likes...)).Exec(ctx)
	})
}
