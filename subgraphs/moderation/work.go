package moderation

import (
	"context"
	"time"

	"madang/ent/moderationdb"
	"madang/ent/moderationdb/action"
	"madang/internal/clock"
)

// An action's work is done in steps, each of which is safe to repeat, and its row is updated after each. The request
// that made the row has the first turn, so that a hide or a ban holds when it returns. Any process then takes up
// what is due. A lease only spares them from doing the same steps.

const (
	// turnLength is how long one action is worked on before the next has its turn, or its request returns.
	turnLength = 500 * time.Millisecond
	// lease is how soon work goes on after a step has failed, or its process was killed.
	lease    = 5 * time.Second
	workPoll = time.Second
)

// begin takes the first turn. The action is logged whatever becomes of that, so a failure only leaves it unfinished.
func (s *Service) begin(ctx context.Context, row *Action) *Action {
	row, err := s.takeTurn(ctx, row)
	if err != nil {
		s.log.WarnContext(ctx, "an action of staff is unfinished, and goes on in the background", "kind", row.Kind, "error", err)
	}
	return row
}

// takeUpWork gives a turn to the action that has waited longest.
func (s *Service) takeUpWork(ctx context.Context) (more bool, err error) {
	row, err := s.db.Read.Action.Query().Where(action.DueAtLTE(clock.System())).Order(action.ByDueAt()).First(ctx)
	if err != nil {
		return false, moderationdb.MaskNotFound(err)
	}
	row.DueAt = new(clock.System().Add(lease))
	if claimed, err := s.savePlace(ctx, row); !claimed {
		return true, err
	}
	_, err = s.takeTurn(ctx, row)
	return true, err
}

// takeTurn returns the action as it has left it, even with an error.
func (s *Service) takeTurn(ctx context.Context, row *Action) (*Action, error) {
	for stop, isOver := time.Now().Add(turnLength), false; row.DueAt != nil && !isOver; {
		next := new(*row)
		finished, err := s.step(ctx, next)
		if err != nil {
			return row, err
		}
		switch isOver = time.Now().After(stop); {
		case finished:
			next.DueAt = nil
		case isOver:
			next.DueAt = new(clock.System())
		default:
			next.DueAt = new(clock.System().Add(lease))
		}
		if saved, err := s.savePlace(ctx, next); !saved {
			return row, err
		}
		row = next
	}
	return row, nil
}

// savePlace reports false if an undo, or another process, has changed the row since it was read.
func (s *Service) savePlace(ctx context.Context, row *Action) (bool, error) {
	update := s.db.Autocommit.Action.Update().Where(action.ID(row.ID), action.Turn(row.Turn)).
		SetTurn(row.Turn + 1).SetStage(row.Stage).SetAfterID(row.AfterID).SetProgress(row.Progress).SetNillableDueAt(row.DueAt)
	if row.Turn++; row.DueAt == nil {
		update.ClearDueAt()
	}
	saved, err := update.Save(ctx)
	return saved == 1, err
}
