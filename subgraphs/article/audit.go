package article

import (
	"context"

	"madang/ent/articledb"
	"madang/ent/articledb/article"
	"madang/ent/articledb/boardcount"
	"madang/event"
	"madang/graph"
	"madang/graph/walk"
	"madang/internal/audit"
	"madang/internal/batch"
	"madang/internal/host"
	"madang/internal/ids"
)

var stateColumns = []string{article.FieldBoardID, article.FieldAuthorID, article.FieldDeleted}

func (s *Service) declareChecks(h *host.Host) {
	event.ScanArticles.Serve(h.Calls, s.scanArticles)
	event.LoadArticleStates.Serve(h.Calls, s.loadStates)
	h.Audit(audit.Counter[*articledb.Client, ids.ID]{
		What: "article count", DB: s.db, Walk: walk.Boards(h.Peers), ID: graph.BoardID,
		Stored: storedCounts, Rows: countRows, Lock: lockCount, Set: setCount,
	}.Check())
	h.Audit(audit.Check[ids.ID]{What: "page index", Stage: audit.Owned, Walk: walk.Boards(h.Peers), Compare: s.compareSpans, Repair: s.repairSpans})
}

func (s *Service) scanArticles(ctx context.Context, scan event.Scan) ([]event.ArticleState, error) {
	rows, err := s.db.Read.Article.Query().Where(article.IDGT(scan.After)).Order(article.ByID()).Limit(scan.Limit).Select(stateColumns...).All(ctx)
	return batch.Map(rows, stateOf), err
}

func (s *Service) loadStates(ctx context.Context, refs []event.ArticleRef) ([]*event.ArticleState, error) {
	rows, err := s.db.Read.Article.Query().Where(among(refs)).Select(stateColumns...).All(ctx)
	return batch.Align(refs, rows, func(row *articledb.Article) (event.ArticleRef, event.ArticleState) { return refOf(row), stateOf(row) }), err
}

func stateOf(row *articledb.Article) event.ArticleState {
	return event.ArticleState{ArticleRef: refOf(row), Author: row.AuthorID, Deleted: row.Deleted}
}

func storedCounts(ctx context.Context, db *articledb.Client, boards []ids.ID) ([]int, error) {
	rows, err := db.BoardCount.Query().Where(boardcount.IDIn(boards...)).All(ctx)
	return audit.Numbers(boards, rows, func(row *articledb.BoardCount) (ids.ID, int) { return row.ID, row.Articles }), err
}

// countRows takes a statement for each board, as one alone may hold millions.
func countRows(ctx context.Context, db *articledb.Client, boards []ids.ID) (counts []int, err error) {
	counts = make([]int, len(boards))
	for i, board := range boards {
		if counts[i], err = db.Article.Query().Where(article.BoardID(board), isLive).Count(ctx); err != nil {
			return nil, err
		}
	}
	return counts, nil
}

// setCount has no event, as a count travels only with an article. The check of its copy follows.
func setCount(ctx context.Context, tx *transaction, board ids.ID, count int) error {
	return tx.DB.BoardCount.Update().Where(boardcount.ID(board)).SetArticles(count).AddVersion(1).Exec(ctx)
}
