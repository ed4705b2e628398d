package article

import (
	"cmp"
	"context"

	"github.com/99designs/gqlgen/graphql"

	"madang/contract/event"
	"madang/contract/viewer"
	"madang/contract/visibility"
	"madang/graph"
	"madang/internal/ids"
	"madang/internal/store"
)

// BoardUpdate holds the settings to change.
type BoardUpdate struct {
	Name             graphql.Omittable[*string]
	Description      graphql.Omittable[*string]
	MaxCommentDepth  graphql.Omittable[*int]
	Readers, Writers graphql.Omittable[*visibility.Audience]
	Archived         graphql.Omittable[*bool]
	Position         graphql.Omittable[*int]
}

// UpdateBoard changes a board's settings. Comments already deeper than a new limit stay.
func (s *Service) UpdateBoard(ctx context.Context, by viewer.Viewer, id ids.ID, update BoardUpdate) (*event.Board, error) {
	name, badName := graph.PatchRequired("name", update.Name, checkBoardName)
	description, badDescription := graph.PatchText("description", update.Description, MaxBoardDescription)
	depth, badDepth := graph.PatchRequired("maxCommentDepth", update.MaxCommentDepth, checkCommentDepth)
	readers, badReaders := graph.PatchRequired("readers", update.Readers, anyValue)
	writers, badWriters := graph.PatchRequired("writers", update.Writers, checkWriters)
	archived, badArchived := graph.PatchRequired("archived", update.Archived, anyValue)
	position, badPosition := graph.PatchRequired("position", update.Position, anyValue)
	if err := cmp.Or(by.MustSignIn(), badName, badDescription, badDepth, badReaders, badWriters, badArchived, badPosition); err != nil {
		return nil, err
	}
	return store.Write(ctx, s.db, func(tx *transaction) (*event.Board, error) {
		before, err := lockBoard(ctx, tx, by, id)
		if err := cmp.Or(err, by.MayAdminister()); err != nil {
			return nil, err
		}
		next := tx.DB.Board.UpdateOneID(id).AddVersion(1).SetNillableName(name).SetNillableDescription(description).
			SetNillableMaxCommentDepth(depth).SetNillableReaders(readers).SetNillableArchived(archived).SetNillablePosition(position)
		if writers != nil {
			next.SetStaffWrites(*writers == visibility.Staff)
		}
		row, err := next.Save(ctx)
		if err != nil {
			return nil, err
		}
		if row.Readers != before.Readers {
			tx.Emit(relistBoard.Start(0, relisting{Board: id}))
		}
		return emitBoard(tx, by.User, row), nil
	})
}

func anyValue[T any](value T) (T, error) { return value, nil }
