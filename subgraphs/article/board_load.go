package article

import (
	"cmp"
	"context"

	"madang/contract/call"
	"madang/contract/event"
	"madang/contract/viewer"
	"madang/ent/articledb"
	"madang/ent/articledb/board"
	"madang/internal/batch"
	"madang/internal/ids"
	"madang/internal/store/sqldb"
)

// loadBoards includes deleted ones.
func (s *Service) loadBoards(ctx context.Context, boards []ids.ID) ([]*event.Board, error) {
	rows, err := s.db.Read.Board.Query().Where(board.IDIn(batch.Distinct(boards)...)).All(ctx)
	return batch.Align(boards, rows, func(row *articledb.Board) (ids.ID, event.Board) { return row.ID, boardOf(row) }), err
}

func (s *Service) requireBoard(ctx context.Context, by viewer.Viewer, id ids.ID) (*event.Board, error) {
	found, err := s.loadBoards(ctx, []ids.ID{id})
	return found[0], cmp.Or(err, call.RequireBoard(by, found[0]))
}

// lockBoard is requireBoard inside a transaction.
func lockBoard(ctx context.Context, tx *transaction, by viewer.Viewer, id ids.ID) (*event.Board, error) {
	row, err := tx.DB.Board.Query().Where(board.ID(id), sqldb.ForUpdate).Only(ctx)
	if err != nil {
		return nil, cmp.Or(articledb.MaskNotFound(err), call.ErrNoBoard)
	}
	found := boardOf(row)
	return &found, call.RequireBoard(by, &found)
}

func (s *Service) resolveSlugs(ctx context.Context, slugs []string) ([]*ids.ID, error) {
	rows, err := s.db.Read.Board.Query().Where(board.SlugIn(slugs...)).Select(board.FieldSlug).All(ctx)
	return batch.Align(slugs, rows, func(row *articledb.Board) (string, ids.ID) { return row.Slug, row.ID }), err
}

func (s *Service) listBoards(ctx context.Context, wanted call.BoardRange) ([]call.BoardEntry, error) {
	query := s.db.Read.Board.Query().Where(board.Deleted(false))
	if last, ok := call.ParseBoardPlace(wanted.After); ok {
		query.Where(board.Or(board.PositionGT(last.Position), board.And(board.Position(last.Position), board.SlugGT(last.Slug))))
	}
	rows, err := query.Order(board.ByPosition(), board.BySlug()).Limit(wanted.Limit).Select(board.FieldSlug, board.FieldPosition).All(ctx)
	return batch.Map(rows, func(row *articledb.Board) call.BoardEntry {
		return call.BoardEntry{ID: row.ID, Slug: row.Slug, Position: row.Position}
	}), err
}

func boardOf(row *articledb.Board) event.Board {
	found := event.Board{
		ID: row.ID, Version: row.Version, Slug: row.Slug, Name: row.Name, Description: row.Description, MaxCommentDepth: row.MaxCommentDepth,
		Readers: row.Readers, StaffWrites: row.StaffWrites, Archived: row.Archived, Position: row.Position, Deleted: row.Deleted,
	}
	for _, pin := range row.Pins {
		found.Pins = append(found.Pins, event.ArticleRef(pin))
	}
	return found
}
