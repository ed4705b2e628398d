package like

import (
	"context"

	"madang/contract/event"
	"madang/ent/likedb"
	"madang/ent/likedb/commentlike"
	"madang/ent/likedb/commentlikecount"
	"madang/ent/likedb/like"
	"madang/ent/likedb/likecount"
	"madang/ent/likedb/predicate"
	"madang/internal/events/jobs"
	"madang/internal/ids"
	"madang/internal/store"
)

// purge deletes the likes of a deleted article, and of its comments.
var purge = store.Purge[*likedb.Client, event.ArticleRef]{
	Job:    jobs.Kind[event.ArticleRef]{Name: "purge_likes"},
	Shard:  func(article event.ArticleRef) ids.ID { return article.ID },
	Close:  closeCount,
	Delete: []func(context.Context, *likedb.Client, event.ArticleRef, int) (int, error){deleteLikes, deleteThreadLikes, deleteThreadCounts},
}

func (s *Service) purgeIfDeleted(ctx context.Context, change event.ArticleChange) error {
	if !change.Article.State().IsFinal() {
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
	return store.DeleteFound(ctx, db.Like.Query().Where(like.ArticleID(article.ID)).Limit(limit).IDs, func(found []ids.ID) (int, error) {
		return db.Like.Delete().Where(like.ArticleID(article.ID), like.IDIn(found...)).Exec(ctx)
	})
}

func deleteThreadLikes(ctx context.Context, db *likedb.Client, article event.ArticleRef, limit int) (int, error) {
	return deleteCommentLikes(ctx, db, commentlike.ArticleID(article.ID), limit)
}

func deleteThreadCounts(ctx context.Context, db *likedb.Client, article event.ArticleRef, limit int) (int, error) {
	return store.DeleteFound(ctx, db.CommentLikeCount.Query().Where(commentlikecount.ArticleID(article.ID)).Limit(limit).IDs, func(found []ids.ID) (int, error) {
		return db.CommentLikeCount.Delete().Where(commentlikecount.ArticleID(article.ID), commentlikecount.IDIn(found...)).Exec(ctx)
	})
}

// commentPurge deletes the likes of a deleted comment.
var commentPurge = store.Purge[*likedb.Client, event.CommentRef]{
	Job:   jobs.Kind[event.CommentRef]{Name: "purge_comment_likes"},
	Shard: func(comment event.CommentRef) ids.ID { return comment.Article },
	Close: closeCommentCount,
	Delete: []func(context.Context, *likedb.Client, event.CommentRef, int) (int, error){
		func(ctx context.Context, db *likedb.Client, comment event.CommentRef, limit int) (int, error) {
			return deleteCommentLikes(ctx, db, ofComments(comment), limit)
		},
	},
}

func (s *Service) purgeDeletedComment(ctx context.Context, change event.ThreadChange) error {
	if change.Kind != event.Deleted || change.Subject().ID == 0 {
		return nil
	}
	return commentPurge.Start(ctx, s.db, change.Subject())
}

func (s *Service) continueCommentPurge(ctx context.Context, comment event.CommentRef) (*event.CommentRef, error) {
	return commentPurge.Chunk(ctx, s.db, comment)
}

func closeCommentCount(ctx context.Context, tx *transaction, comment event.CommentRef) error {
	// If the article is gone too, its own purge has closed everything, and would not come back for a new row.
	isPurged, err := tx.DB.LikeCount.Query().Where(likecount.ID(comment.Article), likecount.Closed(true)).Exist(ctx)
	if isPurged || err != nil {
		return err
	}
	if _, err := lockCommentCount(ctx, tx, comment); err != nil {
		return err
	}
	return tx.DB.CommentLikeCount.Update().Where(countsOf(comment)).SetClosed(true).SetLikes(0).Exec(ctx)
}

// deleteCommentLikes takes a condition that names the shard.
func deleteCommentLikes(ctx context.Context, db *likedb.Client, where predicate.CommentLike, limit int) (int, error) {
	return store.DeleteFound(ctx, db.CommentLike.Query().Where(where).Limit(limit).IDs, func(found []ids.ID) (int, error) {
		return db.CommentLike.Delete().Where(where, commentlike.IDIn(found...)).Exec(ctx)
	})
}
