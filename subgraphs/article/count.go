package article

import (
	"context"
	"maps"
	"slices"

	"madang/contract/event"
	"madang/ent/articledb"
	"madang/ent/articledb/boardcount"
	"madang/ent/articledb/predicate"
	"madang/internal/batch"
	"madang/internal/ids"
	"madang/internal/store"
	"madang/internal/store/sqldb"
)

// lockCount locks the board's count until the transaction ends, and creates its row if there is none.
func lockCount(ctx context.Context, tx *transaction, board ids.ID) error {
	return addToCounts(ctx, tx, map[ids.ID]int{board: 0})
}

// addToCounts takes its locks in the order of the boards, so that two transactions cannot deadlock.
func addToCounts(ctx context.Context, tx *transaction, gains map[ids.ID]int) error {
	boards := slices.Sorted(maps.Keys(gains))
	return tx.DB.BoardCount.MapCreateBulk(boards, func(row *articledb.BoardCountCreate, i int) {
		gain := gains[boards[i]]
		row.SetID(boards[i]).SetArticles(gain).SetVersion(max(gain, -gain))
	}).OnConflict(sqldb.AddOnConflict(boardcount.FieldID, boardcount.FieldArticles, boardcount.FieldVersion)...).Exec(ctx)
}

// lockCounts locks and reads the counts of the boards that a batch of posts is for. A batch that is queued for
// one board waits for its lock. One that all boards share must not wait, so it leaves out a board whose count is
// locked, or has no row yet.
func lockCounts(ctx context.Context, tx *transaction, queue ids.ID, boards []ids.ID) (map[ids.ID]*articledb.BoardCount, error) {
	if queue != store.AllShards {
		if err := lockCount(ctx, tx, queue); err != nil {
			return nil, err
		}
		return readCounts(ctx, tx, boardcount.ID(queue))
	}
	return readCounts(ctx, tx, boardcount.IDIn(boards...), sqldb.ForUpdateSkipLocked)
}

func readCounts(ctx context.Context, tx *transaction, which ...predicate.BoardCount) (map[ids.ID]*articledb.BoardCount, error) {
	rows, err := tx.DB.BoardCount.Query().Where(which...).All(ctx)
	counts := make(map[ids.ID]*articledb.BoardCount, len(rows))
	for _, row := range rows {
		counts[row.ID] = row
	}
	return counts, err
}

// countInLists counts articles into lists, or with -1 out of them. Here a reference's Board is the list's.
func countInLists(ctx context.Context, tx *transaction, by int, entries []event.ArticleRef) error {
	gains := map[ids.ID]int{}
	for _, entry := range entries {
		gains[entry.Board] += by
	}
	if err := addToCounts(ctx, tx, gains); err != nil {
		return err
	}
	return countInSpans(ctx, tx, by, entries)
}

// addToBoards is countInLists, and returns those boards' new counts.
func addToBoards(ctx context.Context, tx *transaction, by int, entries ...event.ArticleRef) (map[ids.ID]*articledb.BoardCount, error) {
	if err := countInLists(ctx, tx, by, entries); err != nil {
		return nil, err
	}
	return readCounts(ctx, tx, boardcount.IDIn(batch.Map(entries, func(entry event.ArticleRef) ids.ID { return entry.Board })...))
}

func (s *Service) countArticles(ctx context.Context, boards []ids.ID) ([]*event.Count, error) {
	rows, err := s.db.Read.BoardCount.Query().Where(boardcount.IDIn(boards...)).All(ctx)
	return batch.OrZero(batch.Align(boards, rows, func(row *articledb.BoardCount) (ids.ID, event.Count) { return row.ID, *countOf(row) })), err
}

func countOf(row *articledb.BoardCount) *event.Count {
	return &event.Count{Value: row.Articles, Version: row.Version}
}
