package article

import (
	"context"
	"slices"

	"madang/contract/event"
	"madang/contract/viewer"
	"madang/ent/articledb/stored"
	"madang/internal/batch"
	"madang/internal/fault"
	"madang/internal/ids"
	"madang/internal/store"
)

// MaxPins is how many articles one board may have pinned.
const MaxPins = 20

// repinning makes a board's next pins from its present ones.
type repinning func([]event.ArticleRef) ([]event.ArticleRef, error)

// SetPinned puts an article at the head of its board, or takes it from there. The article's row does not change.
func (s *Service) SetPinned(ctx context.Context, by viewer.Viewer, ref event.ArticleRef, pinned bool) (*Saved, error) {
	state, err := s.requireForStaff(ctx, by, ref)
	if err != nil {
		return nil, err
	}
	logged, how := &event.StaffAction{Kind: event.Unpin, User: state.Author, Post: ref.Post()}, unpin(ref)
	if pinned {
		left, err := s.pinsThatLeft(ctx, by, state.CurrentBoard())
		if err != nil {
			return nil, err
		}
		logged.Kind, how = event.Pin, pin(ref, left)
	}
	if err := s.changePins(ctx, by, state.CurrentBoard(), logged, how); err != nil {
		return nil, err
	}
	return s.reload(ctx, ref, pinned)
}

func unpin(refs ...event.ArticleRef) repinning {
	return func(pins []event.ArticleRef) ([]event.ArticleRef, error) {
		return slices.DeleteFunc(pins, func(pin event.ArticleRef) bool { return slices.Contains(refs, pin) }), nil
	}
}

// pin first makes room, by dropping the pins of articles that have left the board.
func pin(ref event.ArticleRef, left []event.ArticleRef) repinning {
	return func(pins []event.ArticleRef) ([]event.ArticleRef, error) {
		if slices.Contains(pins, ref) {
			return pins, nil
		}
		if pins, _ = unpin(left...)(pins); len(pins) >= MaxPins {
			return nil, fault.BeyondLimit(fault.TooMany, "articleId", MaxPins, "cannot be pinned, as its board has %d pins already")
		}
		return slices.Insert(pins, 0, ref), nil
	}
}

// pinsThatLeft finds the pinned articles that are deleted or elsewhere. A hidden one keeps its pin for the undo.
func (s *Service) pinsThatLeft(ctx context.Context, by viewer.Viewer, id ids.ID) (left []event.ArticleRef, err error) {
	board, err := s.requireBoard(ctx, by, id)
	if err != nil || len(board.Pins) == 0 {
		return nil, err
	}
	states, err := s.loadStates(ctx, board.Pins)
	for i, state := range states {
		if state.IsGone() || state.CurrentBoard() != id {
			left = append(left, board.Pins[i])
		}
	}
	return left, err
}

func (s *Service) changePins(ctx context.Context, by viewer.Viewer, id ids.ID, logged *event.StaffAction, how repinning) error {
	return store.Exec(ctx, s.db, func(tx *transaction) error {
		board, err := lockBoard(ctx, tx, by, id)
		if err != nil {
			return err
		}
		pins, err := how(slices.Clone(board.Pins))
		if err != nil || slices.Equal(pins, board.Pins) {
			return err
		}
		row, err := tx.DB.Board.UpdateOneID(id).AddVersion(1).
			SetPins(batch.Map(pins, func(ref event.ArticleRef) stored.Pin { return stored.Pin(ref) })).Save(ctx)
		if err != nil {
			return err
		}
		emitBoard(tx, by.User, row)
		if logged != nil {
			logged.ID, logged.Actor = tx.NewID(), by.User
			tx.Emit(event.StaffActed.Event(0, *logged))
		}
		return nil
	})
}
