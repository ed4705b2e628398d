package account

import (
	"context"

	"madang/contract/call"
	"madang/contract/event"
	"madang/ent/accountdb/session"
	"madang/internal/store"
)

// resetPassword replaces a password without knowing the old one, and ends all the user's sessions.
func (s *Service) resetPassword(ctx context.Context, reset call.PasswordReset) (struct{}, error) {
	row, err := s.requireHandle(ctx, reset.Handle)
	if err != nil {
		return struct{}{}, err
	}
	if err := CheckPassword("the password", reset.Password); err != nil {
		return struct{}{}, err
	}
	hash, err := s.passwords.Hash(ctx, reset.Password)
	if err != nil {
		return struct{}{}, err
	}
	return struct{}{}, store.Exec(ctx, s.db, func(tx *transaction) error {
		// A sign-in takes this lock too, so none with the old password can open a session after they are
		// ended.
		locked, err := lockUser(ctx, tx, row.ID)
		if err != nil {
			return err
		}
		if err := endSessions(ctx, tx, session.UserID(row.ID)); err != nil {
			return err
		}
		_, err = saveNextVersion(ctx, tx, operator, event.UserPasswordSet, locked.Update().SetPasswordHash(hash))
		return err
	})
}
