package article

import (
	"cmp"
	"context"

	"madang/contract/call"
	"madang/contract/walk"
	"madang/ent/articledb"
	"madang/ent/articledb/arrival"
	"madang/ent/articledb/article"
	"madang/ent/articledb/boardcount"
	"madang/graph"
	"madang/internal/admin/verify"
	"madang/internal/host"
	"madang/internal/ids"
)

func (s *Service) declareChecks(h *host.Host) {
	call.ScanArticles.Serve(h.Calls, s.scanArticles)
	h.AddChecks(s.arrivals().Check()) // Counts and spans include the arrivals, so those come first.
	h.AddChecks(s.listingChecks()...)
	h.AddChecks(verify.Counter[*articledb.Client, ids.ID]{
		What: "article count", DB: s.db, Walk: walk.Boards(h.Peers), ID: graph.BoardID,
		Stored: storedCounts, Rows: countRows, Lock: lockCount, Set: setCount,
	}.Check())
	h.AddChecks(verify.Check[ids.ID]{
		What: "page index", Stage: verify.Owned, Walk: walk.Boards(h.Peers), Compare: s.compareSpans, Repair: s.repairSpans, Fill: s.repairSpans,
	})
}

func storedCounts(ctx context.Context, db *articledb.Client, boards []ids.ID) ([]int, error) {
	rows, err := db.BoardCount.Query().Where(boardcount.IDIn(boards...)).All(ctx)
	return verify.Values(boards, rows, func(row *articledb.BoardCount) (ids.ID, int) { return row.ID, row.Articles }), err
}

// countRows counts each board with its own query, because one board alone may hold millions of articles.
func countRows(ctx context.Context, db *articledb.Client, boards []ids.ID) (counts []int, err error) {
	counts = make([]int, len(boards))
	for i, board := range boards {
		own, badOwn := db.Article.Query().Where(article.BoardID(board), isListedAtHome).Count(ctx)
		arrived, badArrived := db.Arrival.Query().Where(arrival.BoardID(board)).Count(ctx)
		if err := cmp.Or(badOwn, badArrived); err != nil {
			return nil, err
		}
		counts[i] = own + arrived
	}
	return counts, nil
}

// setCount emits no event, because a board's count is only ever sent with an article's change. The check of
// the cached count runs later, and repairs the copy.
func setCount(ctx context.Context, tx *transaction, board ids.ID, count int) error {
	return tx.DB.BoardCount.Update().Where(boardcount.ID(board)).SetArticles(count).AddVersion(1).Exec(ctx)
}
