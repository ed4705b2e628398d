package article

import (
	"cmp"
	"context"

	"github.com/99designs/gqlgen/graphql"

	"madang/contract/event"
	"madang/contract/viewer"
	"madang/ent/articledb"
	"madang/ent/articledb/board"
	"madang/graph"
	"madang/internal/fault"
	"madang/internal/ids"
	"madang/internal/store"
)

var errNoBoard = fault.New(fault.NoBoard, "there is no such board")

// BoardUpdate holds the settings to change.
type BoardUpdate struct {
	Name            graphql.Omittable[*string]
	Description     graphql.Omittable[*string]
	MaxCommentDepth graphql.Omittable[*int]
}

// UpdateBoard changes a board's settings. Comments already deeper than a new limit stay.
func (s *Service) UpdateBoard(ctx context.Context, by viewer.Viewer, id ids.ID, update BoardUpdate) (*event.Board, error) {
	name, badName := graph.PatchRequired("name", update.Name, checkBoardName)
	description, badDescription := graph.PatchText("description", update.Description, maxBoardDescription)
	depth, badDepth := graph.PatchRequired("maxCommentDepth", update.MaxCommentDepth, checkCommentDepth)
	if err := cmp.Or(by.MustSignIn(), badName, badDescription, badDepth); err != nil {
		return nil, err
	}
	return store.Write(ctx, s.db, func(tx *transaction) (*event.Board, error) {
		if err := cmp.Or(requireBoard(ctx, tx.DB, id), by.MayAdminister()); err != nil {
			return nil, err
		}
		row, err := tx.DB.Board.UpdateOneID(id).AddVersion(1).
			SetNillableName(name).SetNillableDescription(description).SetNillableMaxCommentDepth(depth).Save(ctx)
		if err != nil {
			return nil, err
		}
		return emitBoard(tx, row), nil
	})
}

func requireBoard(ctx context.Context, db *articledb.Client, id ids.ID) error {
	exists, err := db.Board.Query().Where(board.ID(id)).Exist(ctx)
	if err == nil && !exists {
		return errNoBoard
	}
	return err
}
