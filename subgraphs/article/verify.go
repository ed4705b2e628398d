package article

import (
	"cmp"
	"context"

	"entgo.io/ent/dialect/sql"

	"madang/contract/call"
	"madang/contract/event"
	"madang/contract/walk"
	"madang/ent/articledb"
	"madang/ent/articledb/article"
	"madang/ent/articledb/boardcount"
	"madang/graph"
	"madang/internal/admin/verify"
	"madang/internal/batch"
	"madang/internal/host"
	"madang/internal/ids"
)

var stateColumns = []string{article.FieldBoardID, article.FieldAuthorID, article.FieldDeleted}

func (s *Service) declareChecks(h *host.Host) {
	call.ScanArticles.Serve(h.Calls, s.scanArticles)
	call.LoadArticleStates.Serve(h.Calls, s.loadStates)
	h.AddChecks(verify.Counter[*articledb.Client, ids.ID]{
		What: "article count", DB: s.db, Walk: walk.Boards(h.Peers), ID: graph.BoardID,
		Stored: storedCounts, Rows: countRows, Lock: lockCount, Set: setCount,
	}.Check())
	h.AddChecks(verify.Check[ids.ID]{
		What: "page index", Stage: verify.Owned, Walk: walk.Boards(h.Peers), Compare: s.compareSpans, Repair: s.repairSpans, Fill: s.repairSpans,
	})
}

func (s *Service) scanArticles(ctx context.Context, scan call.Scan) ([]call.ArticleState, error) {
	rows, err := s.db.Read.Article.Query().Where(article.IDGT(scan.After), article.IDLT(cmp.Or(scan.Before, ids.Max))).
		Order(article.ByID(sql.OrderDesc())).Limit(scan.Limit).Select(stateColumns...).All(ctx)
	return batch.Map(rows, stateOf), err
}

func (s *Service) loadStates(ctx context.Context, refs []event.ArticleRef) ([]*call.ArticleState, error) {
	rows, err := s.db.Read.Article.Query().Where(matchingRefs(refs)).Select(stateColumns...).All(ctx)
	return batch.Align(refs, rows, func(row *articledb.Article) (event.ArticleRef, call.ArticleState) { return refOf(row), stateOf(row) }), err
}

func stateOf(row *articledb.Article) call.ArticleState {
	return call.ArticleState{ArticleRef: refOf(row), Author: row.AuthorID, Deleted: row.Deleted}
}

func storedCounts(ctx context.Context, db *articledb.Client, boards []ids.ID) ([]int, error) {
	rows, err := db.BoardCount.Query().Where(boardcount.IDIn(boards...)).All(ctx)
	return verify.Numbers(boards, rows, func(row *articledb.BoardCount) (ids.ID, int) { return row.ID, row.Articles }), err
}

// countRows counts each board with its own query, because one board alone may hold millions of articles.
func countRows(ctx context.Context, db *articledb.Client, boards []ids.ID) (counts []int, err error) {
	counts = make([]int, len(boards))
	for i, board := range boards {
		if counts[i], err = db.Article.Query().Where(article.BoardID(board), isLive).Count(ctx); err != nil {
			return nil, err
		}
	}
	return counts, nil
}

// setCount emits no event, because a board's count is only ever sent with an article's change. The check of
// the cached count runs later, and repairs the copy.
func setCount(ctx context.Context, tx *transaction, board ids.ID, count int) error {
	return tx.DB.BoardCount.Update().Where(boardcount.ID(board)).SetArticles(count).AddVersion(1).Exec(ctx)
}
