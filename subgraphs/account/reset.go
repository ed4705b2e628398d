package account

import (
	"cmp"
	"context"

	"madang/contract/call"
	"madang/contract/event"
	"madang/contract/viewer"
	"madang/ent/accountdb"
	"madang/ent/accountdb/session"
	"madang/internal/fault"
	"madang/internal/ids"
	"madang/internal/store"
)

// RequestPasswordReset reports false if the site sends no mail. It does the same work for every address, and
// leaves it to sendLetter to find out whether anyone has it.
func (s *Service) RequestPasswordReset(ctx context.Context, by viewer.Viewer, typed string) (accepted bool, err error) {
	address, err := parseEmail(typed)
	if err != nil || s.mail == nil {
		return false, err
	}
	return true, store.Exec(ctx, s.db, func(tx *transaction) error {
		return s.oweLetter(ctx, tx, by, toReset, 0, EmailKey(address))
	})
}

// CreatePasswordReset makes a link for an admin to pass on.
func (s *Service) CreatePasswordReset(ctx context.Context, by viewer.Viewer, id ids.ID) (*Link, error) {
	if err := by.MustSignIn(); err != nil {
		return nil, err
	}
	return store.Write(ctx, s.db, func(tx *transaction) (*Link, error) {
		target, err := lockUser(ctx, tx, id)
		if err := cmp.Or(err, by.MayAdminister()); err != nil {
			return nil, err
		}
		if !by.Role.Outranks(viewer.Role(target.Role)) {
			return nil, fault.New(fault.RoleTooLow, "only someone of a higher role may reset this user's password")
		}
		return s.issueLink(ctx, tx, id, toReset, "", adminsResetLifetime)
	})
}

// ResetPassword replaces the password of a link's user, and signs them in.
func (s *Service) ResetPassword(ctx context.Context, by viewer.Viewer, token, replacement string) (*SignedIn, error) {
	if err := CheckPassword("newPassword", replacement); err != nil {
		return nil, err
	}
	found, err := s.findLink(ctx, toReset, token)
	if err != nil {
		return nil, err
	}
	hash, err := s.passwords.Hash(ctx, replacement)
	if err != nil {
		return nil, err
	}
	return store.Write(ctx, s.db, func(tx *transaction) (*SignedIn, error) {
		locked, err := useLink(ctx, tx, found)
		if err != nil {
			return nil, err
		}
		if err := replaceLostPassword(ctx, tx, locked.ID, locked, hash); err != nil {
			return nil, err
		}
		return s.openSession(ctx, tx, by, locked)
	})
}

// resetPassword is ResetPassword for the operator, who needs no link.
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
		locked, err := lockUser(ctx, tx, row.ID)
		if err != nil {
			return err
		}
		return replaceLostPassword(ctx, tx, operator, locked, hash)
	})
}

// replaceLostPassword ends every other way into the account, as the old password may be in wrong hands. A
// sign-in takes the user's lock too, so none with the old password can open a session afterwards.
func replaceLostPassword(ctx context.Context, tx *transaction, actor ids.ID, locked *accountdb.User, hash string) error {
	if err := endSessions(ctx, tx, session.UserID(locked.ID)); err != nil {
		return err
	}
	if err := endLinks(ctx, tx, locked.ID); err != nil {
		return err
	}
	_, err := saveNextVersion(ctx, tx, actor, event.UserPasswordSet, locked.Update().SetPasswordHash(hash))
	return err
}
