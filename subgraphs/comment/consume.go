package comment

import (
	"context"

	"madang/contract/event"
	"madang/ent/commentdb"
	"madang/ent/commentdb/block"
	"madang/ent/commentdb/comment"
	"madang/ent/commentdb/revision"
	"madang/ent/commentdb/tombstone"
	"madang/internal/events/jobs"
	"madang/internal/ids"
	"madang/internal/store"
)

// purge deletes the comments of a deleted article.
var purge = store.Purge[*commentdb.Client, event.ArticleRef]{
	Job:    jobs.Kind[event.ArticleRef]{Name: "purge_comments"},
	Shard:  func(article event.ArticleRef) ids.ID { return article.ID },
	Close:  closeThread,
	Delete: []func(context.Context, *commentdb.Client, event.ArticleRef, int) (int, error){deleteBlocks, deleteRevisions, deleteComments, deleteTombstones},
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

func closeThread(ctx context.Context, tx *transaction, article event.ArticleRef) error {
	if err := lockThread(ctx, tx, article); err != nil {
		return err
	}
	thread, err := tx.DB.Thread.Get(ctx, article.ID)
	if err != nil || thread.Closed {
		return err
	}
	thread.Closed, thread.Comments = true, 0
	return saveThread(ctx, tx, thread, event.ThreadChange{Kind: event.Deleted})
}

func deleteBlocks(ctx context.Context, db *commentdb.Client, article event.ArticleRef, limit int) (int, error) {
	return store.DeleteFound(ctx, db.Block.Query().Where(block.ArticleID(article.ID)).Limit(limit).IDs, func(found []ids.ID) (int, error) {
		return db.Block.Delete().Where(block.ArticleID(article.ID), block.IDIn(found...)).Exec(ctx)
	})
}

func deleteRevisions(ctx context.Context, db *commentdb.Client, article event.ArticleRef, limit int) (int, error) {
	return store.DeleteFound(ctx, db.Revision.Query().Where(revision.ArticleID(article.ID)).Limit(limit).IDs, func(found []ids.ID) (int, error) {
		return db.Revision.Delete().Where(revision.ArticleID(article.ID), revision.IDIn(found...)).Exec(ctx)
	})
}

func deleteComments(ctx context.Context, db *commentdb.Client, article event.ArticleRef, limit int) (int, error) {
	return store.DeleteFound(ctx, db.Comment.Query().Where(comment.ArticleID(article.ID)).Limit(limit).IDs, func(found []ids.ID) (int, error) {
		return db.Comment.Delete().Where(comment.ArticleID(article.ID), comment.IDIn(found...)).Exec(ctx)
	})
}

func deleteTombstones(ctx context.Context, db *commentdb.Client, article event.ArticleRef, limit int) (int, error) {
	return store.DeleteFound(ctx, db.Tombstone.Query().Where(tombstone.ArticleID(article.ID)).Limit(limit).IDs, func(found []ids.ID) (int, error) {
		return db.Tombstone.Delete().Where(tombstone.ArticleID(article.ID), tombstone.IDIn(found...)).Exec(ctx)
	})
}
