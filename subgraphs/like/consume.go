package like

import (
	"context"

	"madang/contract/event"
	"madang/ent/likedb"
	"madang/ent/likedb/like"
	"madang/internal/events/jobs"
	"madang/internal/ids"
	"madang/internal/store"
)

// purge deletes the likes of a deleted article.
var purge = store.Purge[*likedb.Client, event.ArticleRef]{
	Job:    jobs.Kind[event.ArticleRef]{Name: "purge_likes"},
	Shard:  func(article event.ArticleRef) ids.ID { return article.ID },
	Close:  closeCount,
	Delete: []func(context.Context, *likedb.Client, event.ArticleRef, int) (int, error){deleteLikes},
}

func (s *Service) purgeIfDeleted(ctx context.Context, change event.ArticleChange) error {
	if !change.Article.Deleted {
		return nil
	}
	return purge.Start(ctx, s.db, change.Article.ArticleRef)
}

func (s *Service) continuePurge(ctx context.Context, article event.ArticleRef) (*event.ArticleRef, error) {
	return purge.Chunk(ctx, s.db, article)
}

func closeCount(ctx context.Context, tx *transaction, article event.ArticleRef) error {
	count, err := lockCount(ctx, tx, article)
	if err != nil || count.Closed {
		return err
	}
	return count.Update().SetClosed(true).SetLikes(0).AddVersion(1).Exec(ctx)
}

func deleteLikes(ctx context.Context, db *likedb.Client, article event.ArticleRef, limit int) (int, error) {
	likes, err := db.Like.Query().Where(like.ArticleID(article.ID)).Limit(limit).IDs(ctx)
	if len(likes) == 0 || err != nil {
		return 0, err
	}
	return db.Like.Delete().Where(like.ArticleID(article.ID), like.IDIn(likes...)).Exec(ctx)
}
