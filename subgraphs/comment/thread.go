package comment

import (
	"context"
	"strings"

	"entgo.io/ent/dialect/sql"

	"madang/contract/call"
	"madang/contract/event"
	"madang/contract/upload"
	"madang/ent/commentdb"
	"madang/ent/commentdb/comment"
	"madang/ent/commentdb/thread"
	"madang/internal/admin/verify"
	"madang/internal/batch"
	"madang/internal/ids"
	"madang/internal/store"
)

// writeThread runs work with the article's thread locked, so one write at a time hands out paths,
// moves the count and decides about placeholders.
func writeThread[T any](ctx context.Context, s *Service, article event.ArticleRef, work func(*transaction, *commentdb.Thread) (T, error)) (T, error) {
	return store.Write(ctx, s.db, func(tx *transaction) (none T, err error) {
		if err := lockThread(ctx, tx, article); err != nil {
			return none, err
		}
		locked, err := tx.DB.Thread.Get(ctx, article.ID)
		if err != nil {
			return none, err
		}
		if locked.Closed {
			return none, call.ErrNoArticle
		}
		return work(tx, locked)
	})
}

// lockThread is an upsert, which takes the lock whether or not the row was there.
func lockThread(ctx context.Context, tx *transaction, article event.ArticleRef) error {
	return tx.DB.Thread.Create().SetID(article.ID).SetBoardID(article.Board).OnConflictColumns(thread.FieldID).
		Update(func(u *commentdb.ThreadUpsert) { u.SetIgnore(thread.FieldVersion) }).Exec(ctx)
}

// saveThread stores the locked thread as its next version, and emits the change.
func saveThread(ctx context.Context, tx *transaction, t *commentdb.Thread, change event.ThreadChange) error {
	t.Version++
	comments := event.Count{Value: t.Comments, Version: t.Version}
	change.Article, change.Comments, change.Closed = threadRef(t), comments, t.Closed
	tx.Emit(event.ThreadChanged.Event(t.ID, change))
	return tx.DB.Thread.Update().Where(thread.ID(t.ID)).
		SetComments(comments.Value).SetVersion(comments.Version).SetRepliesIssued(t.RepliesIssued).SetClosed(t.Closed).Exec(ctx)
}

// changeOf says who did what to a comment. It affects the thread's readers if they see that comment whole.
func changeOf(ctx context.Context, tx *transaction, actor ids.ID, kind event.ChangeKind, article *call.ArticleState, row *commentdb.Comment) (event.ThreadChange, error) {
	change := event.ThreadChange{
		Kind: kind, Comment: row.ID, State: stateOf(row), Parties: event.Parties{Actor: actor, Author: row.AuthorID, ArticleAuthor: article.Author},
	}
	change.HasAtSign = (kind == event.Created || kind == event.Edited) && strings.Contains(row.Body, "@")
	if change.State.IsListed() {
		change.Affected = []ids.ID{row.ID}
	}
	if kind == event.Created || kind == event.Edited {
		change.Uploads = upload.InBody(row.AuthorID, row.Body)
	}
	if change.IsReply = row.ParentID != 0; !change.IsReply {
		return change, nil
	}
	parent, err := tx.DB.Comment.Query().Where(matchingRef(parentOf(row))).Select(comment.FieldAuthorID).Only(ctx)
	if err == nil {
		change.ParentAuthor = parent.AuthorID
	}
	return change, err
}

func threadRef(t *commentdb.Thread) event.ArticleRef {
	return event.ArticleRef{ID: t.ID, Board: t.BoardID}
}

// newestComments seeks to the end of an index once for each thread. Grouping would read every comment.
func (s *Service) newestComments(ctx context.Context, refs []event.ArticleRef) ([]ids.ID, error) {
	type found struct {
		Article ids.ID `sql:"id"`
		Newest  ids.ID `sql:"newest"`
	}
	var threads []found
	articles := event.ArticleIDs(refs)
	err := s.db.Read.Thread.Query().Where(thread.IDIn(articles...), thread.Closed(false)).Select(thread.FieldID).
		Aggregate(func(*sql.Selector) string {
			return "COALESCE((SELECT id FROM comments WHERE article_id = threads.id AND " + listedSQL +
				" ORDER BY article_id DESC, deleted DESC, withheld DESC, id DESC LIMIT 1), 0) AS newest"
		}).Scan(ctx, &threads)
	return verify.Values(articles, threads, func(t found) (ids.ID, ids.ID) { return t.Article, t.Newest }), err
}

func (s *Service) countComments(ctx context.Context, refs []event.ArticleRef) ([]*event.Count, error) {
	articles := event.ArticleIDs(refs)
	rows, err := s.db.Read.Thread.Query().Where(thread.IDIn(articles...)).All(ctx)
	return batch.OrZero(batch.Align(articles, rows, func(row *commentdb.Thread) (ids.ID, event.Count) {
		return row.ID, event.Count{Value: row.Comments, Version: row.Version}
	})), err
}
