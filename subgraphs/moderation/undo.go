package moderation

import (
	"cmp"
	"context"

	"madang/contract/event"
	"madang/contract/viewer"
	"madang/ent/moderationdb"
	"madang/ent/moderationdb/action"
	"madang/internal/clock"
	"madang/internal/fault"
	"madang/internal/ids"
)

var errNoAction = fault.New(fault.NoAction, "the moderation log has no such entry")

// Undo takes back a hide or a ban. Undoing it again changes nothing.
func (s *Service) Undo(ctx context.Context, by viewer.Viewer, id ids.ID) (*Action, error) {
	if err := by.MustSignIn(); err != nil {
		return nil, err
	}
	row, err := s.db.Read.Action.Get(ctx, id)
	if err != nil {
		return nil, cmp.Or(moderationdb.MaskNotFound(err), errNoAction)
	}
	if err := s.mayUndo(ctx, by, row); err != nil {
		return nil, err
	}
	// The new turn stops whoever is still carrying the action out.
	undone, err := s.db.Autocommit.Action.Update().Where(action.ID(id), action.UndoneAtIsNil()).SetUndoneAt(s.now()).SetUndoneBy(by.User).
		SetStage(0).SetAfterID(0).SetProgress(0).SetDueAt(clock.System().Add(lease)).AddTurn(1).Save(ctx)
	if err != nil {
		return nil, err
	}
	if row, err = s.db.Read.Action.Get(ctx, id); undone == 0 || err != nil {
		return row, err
	}
	return s.begin(ctx, row), nil
}

func (s *Service) mayUndo(ctx context.Context, by viewer.Viewer, row *Action) error {
	if err := by.MayModerate(); err != nil {
		return err
	}
	if row.Kind == string(event.Ban) {
		return s.mayBan(ctx, by, row.UserID)
	}
	if row.Kind != string(event.Hide) {
		return fault.BadInput(fault.NotUndoable, "id", "names an action that cannot be undone; only a hide or a ban can")
	}
	return nil
}
