package article

import (
	"cmp"
	"context"

	"github.com/99designs/gqlgen/graphql"

	"madang/contract/event"
	"madang/contract/viewer"
	"madang/contract/visibility"
	"madang/ent/articledb/board"
	"madang/graph"
	"madang/internal/ids"
	"madang/internal/store"
	"madang/internal/store/sqldb"
)

// BoardUpdate holds the settings to change.
type BoardUpdate struct {
	Name            graphql.Omittable[*string]
	Description     graphql.Omittable[*string]
	MaxCommentDepth graphql.Omittable[*int]
	Readers         graphql.Omittable[*visibility.Audience]
}

// UpdateBoard changes a board's settings. Comments already deeper than a new limit stay.
func (s *Service) UpdateBoard(ctx context.Context, by viewer.Viewer, id ids.ID, update BoardUpdate) (*event.Board, error) {
	name, badName := graph.PatchRequired("name", update.Name, checkBoardName)
	description, badDescription := graph.PatchText("description", update.Description, maxBoardDescription)
	depth, badDepth := graph.PatchRequired("maxCommentDepth", update.MaxCommentDepth, checkCommentDepth)
	readers, badReaders := graph.PatchRequired("readers", update.Readers, func(a visibility.Audience) (visibility.Audience, error) { return a, nil })
	if err := cmp.Or(by.MustSignIn(), badName, badDescription, badDepth, badReaders); err != nil {
		return nil, err
	}
	return store.Write(ctx, s.db, func(tx *transaction) (*event.Board, error) {
		before, err := readersOf(ctx, tx.DB, board.ID(id), sqldb.ForUpdate)
		if err := cmp.Or(err, before.require(by, id), by.MayAdminister()); err != nil {
			return nil, err
		}
		row, err := tx.DB.Board.UpdateOneID(id).AddVersion(1).
			SetNillableName(name).SetNillableDescription(description).SetNillableMaxCommentDepth(depth).SetNillableReaders(readers).Save(ctx)
		if err != nil {
			return nil, err
		}
		if row.Readers != before[id] {
			tx.Emit(relistBoard.Start(0, relisting{Board: id}))
		}
		return emitBoard(tx, by.User, row), nil
	})
}
