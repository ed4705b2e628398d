package like

import (
	"cmp"
	"context"

	"madang/ent/likedb"
	"madang/ent/likedb/like"
	"madang/event"
	"madang/graph"
	"madang/graph/viewer"
	"madang/internal/ids"
	"madang/internal/store"
)

// Set makes the viewer like an article or not, and returns its count. A repeat changes nothing.
func (s *Service) Set(ctx context.Context, by viewer.Viewer, article event.ArticleRef, liked bool) (int, error) {
	if err := by.MustSignIn(); err != nil {
		return 0, err
	}
	_, missing := graph.RequireArticle(ctx, event.PlaceArticle.Via(s.peers), article)
	if err := cmp.Or(missing, by.MayWrite()); err != nil {
		return 0, err
	}
	return store.Write(ctx, s.db, func(tx *transaction) (int, error) {
		count, err := lockCount(ctx, tx, article)
		if err != nil {
			return 0, err
		}
		if count.Closed {
			return 0, graph.ErrNoArticle
		}
		change := remove
		if liked {
			change = add
		}
		moved, err := change(ctx, tx, article.ID, by.User)
		if moved == 0 || err != nil {
			return count.Likes, err
		}
		return moveCount(ctx, tx, count, moved)
	})
}

// add and remove return how far the count must move.

func add(ctx context.Context, tx *transaction, article, user ids.ID) (int, error) {
	// On both databases a duplicate fails the statement and not the transaction.
	err := tx.DB.Like.Create().SetID(tx.NewID()).SetArticleID(article).SetUserID(user).Exec(ctx)
	if likedb.IsConstraintError(err) {
		return 0, nil
	}
	return 1, err
}

func remove(ctx context.Context, tx *transaction, article, user ids.ID) (int, error) {
	removed, err := tx.DB.Like.Delete().Where(like.ArticleID(article), like.UserID(user)).Exec(ctx)
	return -removed, err
}
