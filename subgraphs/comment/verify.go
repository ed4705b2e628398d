package comment

import (
	"cmp"
	"context"

	"madang/contract/call"
	"madang/contract/event"
	"madang/contract/walk"
	"madang/ent/commentdb"
	"madang/ent/commentdb/comment"
	"madang/ent/commentdb/predicate"
	"madang/ent/commentdb/thread"
	"madang/ent/commentdb/tombstone"
	"madang/graph"
	"madang/internal/admin/verify"
	"madang/internal/batch"
	"madang/internal/host"
	"madang/internal/ids"
)

func (s *Service) declareChecks(h *host.Host) {
	finishPurge := func(ctx context.Context, article event.ArticleRef) error { return purge.Finish(ctx, s.db, article) }
	call.ScanComments.Serve(h.Calls, s.scanComments)
	call.ScanHeldComments.Serve(h.Calls, s.scanHeld)
	h.AddChecks(
		walk.Purge{What: "comments of deleted article", ID: graph.ArticleID, Left: s.countLeft, Finish: finishPurge}.Check(h.Peers),
		verify.Counter[*commentdb.Client, event.ArticleRef]{
			What: "comment count", DB: s.db, Walk: walk.Articles(h.Peers), ID: graph.ArticleID, Stored: storedCounts,
			Lock: lockThread, Set: setCount, Fill: fillCounts,
			Rows: func(ctx context.Context, db *commentdb.Client, refs []event.ArticleRef) ([]int, error) {
				return countRows(ctx, db, event.ArticleIDs(refs), isListed)
			},
		}.Check(),
		s.absences().Check(), s.replyCounts().Check(), s.blockCheck(),
	)
}

// countLeft counts tombstones too.
func (s *Service) countLeft(ctx context.Context, deleted []event.ArticleRef) ([]int, error) {
	left, badComments := countRows(ctx, s.db.Read, event.ArticleIDs(deleted))
	tombstones, badTombstones := countTombstones(ctx, s.db.Read, event.ArticleIDs(deleted))
	for i := range left {
		left[i] += tombstones[i]
	}
	return left, cmp.Or(badComments, badTombstones)
}

func storedCounts(ctx context.Context, db *commentdb.Client, refs []event.ArticleRef) ([]int, error) {
	articles := event.ArticleIDs(refs)
	rows, err := db.Thread.Query().Where(thread.IDIn(articles...)).All(ctx)
	return verify.Values(articles, rows, func(row *commentdb.Thread) (ids.ID, int) {
		if row.Closed {
			return row.ID, verify.Closed
		}
		return row.ID, row.Comments
	}), err
}

// rowsOfArticle is one group of a count by article.
type rowsOfArticle struct {
	Article ids.ID `sql:"article_id"`
	Count   int
}

func (r rowsOfArticle) entry() (ids.ID, int) { return r.Article, r.Count }

func countRows(ctx context.Context, db *commentdb.Client, articles []ids.ID, only ...predicate.Comment) ([]int, error) {
	var groups []rowsOfArticle
	err := db.Comment.Query().Where(comment.ArticleIDIn(articles...)).Where(only...).
		GroupBy(comment.FieldArticleID).Aggregate(commentdb.Count()).Scan(ctx, &groups)
	return verify.Values(articles, groups, rowsOfArticle.entry), err
}

func countTombstones(ctx context.Context, db *commentdb.Client, articles []ids.ID) ([]int, error) {
	var groups []rowsOfArticle
	err := db.Tombstone.Query().Where(tombstone.ArticleIDIn(articles...)).
		GroupBy(tombstone.FieldArticleID).Aggregate(commentdb.Count()).Scan(ctx, &groups)
	return verify.Values(articles, groups, rowsOfArticle.entry), err
}

// setCount emits the repaired count as an edit that affects no comment. The read subgraph takes the count
// from it, and subscribers are sent nothing.
func setCount(ctx context.Context, tx *transaction, article event.ArticleRef, count int) error {
	locked, err := tx.DB.Thread.Get(ctx, article.ID)
	if err != nil {
		return err
	}
	locked.Comments = count
	return saveThread(ctx, tx, locked, event.ThreadChange{Kind: event.Edited})
}

func fillCounts(ctx context.Context, db *commentdb.Client, counts []verify.Change[event.ArticleRef, int]) error {
	return db.Thread.CreateBulk(batch.Map(counts, func(c verify.Change[event.ArticleRef, int]) *commentdb.ThreadCreate {
		return db.Thread.Create().SetID(c.Key.ID).SetBoardID(c.Key.Board).SetComments(c.Want).SetVersion(1)
	})...).OnConflictColumns(thread.FieldID).UpdateComments().Exec(ctx)
}
