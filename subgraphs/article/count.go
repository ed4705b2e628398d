package article

import (
	"context"

	"madang/contract/event"
	"madang/ent/articledb"
	"madang/ent/articledb/boardcount"
	"madang/internal/batch"
	"madang/internal/ids"
)

// lockCount locks the board's count until the transaction ends, and creates its row if there is none.
func lockCount(ctx context.Context, tx *transaction, board ids.ID) error {
	return tx.DB.BoardCount.Create().SetID(board).OnConflictColumns(boardcount.FieldID).
		Update(func(u *articledb.BoardCountUpsert) { u.SetIgnore(boardcount.FieldVersion) }).Exec(ctx)
}

// addToBoard counts articles into a board's list, or with -1 out of it. The board's count must be locked.
func addToBoard(ctx context.Context, tx *transaction, board ids.ID, by int, articles ...ids.ID) (*event.Count, error) {
	if err := countInSpans(ctx, tx, board, by, articles); err != nil {
		return nil, err
	}
	count, err := tx.DB.BoardCount.UpdateOneID(board).AddArticles(by * len(articles)).AddVersion(1).Save(ctx)
	if err != nil {
		return nil, err
	}
	return &event.Count{Value: count.Articles, Version: count.Version}, nil
}

func (s *Service) countArticles(ctx context.Context, boards []ids.ID) ([]*event.Count, error) {
	rows, err := s.db.Read.BoardCount.Query().Where(boardcount.IDIn(boards...)).All(ctx)
	return batch.OrZero(batch.Align(boards, rows, func(row *articledb.BoardCount) (ids.ID, event.Count) {
		return row.ID, event.Count{Value: row.Articles, Version: row.Version}
	})), err
}
