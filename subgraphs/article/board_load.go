package article

import (
	"context"

	"madang/contract/call"
	"madang/contract/event"
	"madang/contract/viewer"
	"madang/contract/visibility"
	"madang/ent/articledb"
	"madang/ent/articledb/board"
	"madang/ent/articledb/predicate"
	"madang/internal/batch"
	"madang/internal/ids"
)

func (s *Service) loadBoards(ctx context.Context, boards []ids.ID) ([]*event.Board, error) {
	rows, err := s.db.Read.Board.Query().Where(board.IDIn(batch.Distinct(boards)...)).All(ctx)
	return batch.Align(boards, rows, func(row *articledb.Board) (ids.ID, event.Board) { return row.ID, boardOf(row) }), err
}

func (s *Service) resolveSlugs(ctx context.Context, slugs []string) ([]*ids.ID, error) {
	rows, err := s.db.Read.Board.Query().Where(board.SlugIn(slugs...)).Select(board.FieldSlug).All(ctx)
	return batch.Align(slugs, rows, func(row *articledb.Board) (string, ids.ID) { return row.Slug, row.ID }), err
}

func (s *Service) listBoards(ctx context.Context, wanted call.BoardRange) ([]call.BoardEntry, error) {
	rows, err := s.db.Read.Board.Query().Where(board.SlugGT(wanted.AfterSlug)).
		Order(board.BySlug()).Limit(wanted.Limit).Select(board.FieldSlug).All(ctx)
	return batch.Map(rows, func(row *articledb.Board) call.BoardEntry { return call.BoardEntry{ID: row.ID, Slug: row.Slug} }), err
}

func boardOf(row *articledb.Board) event.Board {
	return event.Board{
		ID: row.ID, Version: row.Version, Slug: row.Slug, Name: row.Name,
		Description: row.Description, MaxCommentDepth: row.MaxCommentDepth, Readers: row.Readers,
	}
}

// readersByBoard has an entry for each board that was found.
type readersByBoard map[ids.ID]visibility.Audience

func readersOf(ctx context.Context, db *articledb.Client, where ...predicate.Board) (readersByBoard, error) {
	rows, err := db.Board.Query().Where(where...).Select(board.FieldReaders).All(ctx)
	readers := make(readersByBoard, len(rows))
	for _, row := range rows {
		readers[row.ID] = row.Readers
	}
	return readers, err
}

// require fails unless the board exists for the viewer.
func (r readersByBoard) require(by viewer.Viewer, board ids.ID) error {
	if readers, exists := r[board]; !exists || !readers.Includes(by) {
		return call.ErrNoBoard
	}
	return nil
}
