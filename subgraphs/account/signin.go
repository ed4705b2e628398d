package account

import (
	"cmp"
	"context"

	"madang/contract/event"
	"madang/contract/viewer"
	"madang/ent/accountdb"
	"madang/ent/accountdb/session"
	"madang/internal/fault"
	"madang/internal/store"
	"madang/internal/text"
	"madang/subgraphs/account/password"
)

var errWrongCredentials = fault.New(fault.WrongCredentials, "the handle or the password is wrong")

// SignIn opens a session. An unknown handle and a wrong password take the same time and give the same error,
// so that neither reveals which handles exist.
func (s *Service) SignIn(ctx context.Context, by viewer.Viewer, typedHandle, typedPassword string) (*SignedIn, error) {
	if err := cmp.Or(text.CheckCharacters("handle", typedHandle), text.CheckCharacters("password", typedPassword)); err != nil {
		return nil, err
	}
	// A password too long to have been set is just a wrong one, and is not worth a hash.
	if text.Verbatim("password", typedPassword, 0, maxPassword) != nil {
		return nil, errWrongCredentials
	}
	row, err := s.findByHandle(ctx, typedHandle)
	if err != nil {
		return nil, err
	}
	if row == nil {
		row = &accountdb.User{PasswordHash: password.Decoy}
	}
	if err := s.matchPassword(ctx, row, typedPassword, errWrongCredentials); err != nil {
		return nil, err
	}
	return store.Write(ctx, s.db, func(tx *transaction) (*SignedIn, error) {
		current, err := lockVerified(ctx, tx, row, errWrongCredentials)
		if err != nil {
			return nil, err
		}
		return s.openSession(ctx, tx, by, current)
	})
}

// SignOut ends the viewer's session.
func (s *Service) SignOut(ctx context.Context, by viewer.Viewer) (*event.User, error) {
	if err := by.MustSignIn(); err != nil {
		return nil, err
	}
	return store.Write(ctx, s.db, func(tx *transaction) (*event.User, error) {
		row, err := lockUser(ctx, tx, by.User)
		if err != nil {
			return nil, err
		}
		_, err = tx.DB.Session.Delete().Where(session.ID(by.Session)).Exec(ctx)
		return userOf(row), err
	})
}

func (s *Service) matchPassword(ctx context.Context, row *accountdb.User, typed string, errIfWrong error) error {
	matches, err := s.passwords.Matches(ctx, typed, row.PasswordHash)
	if err == nil && !matches {
		return errIfWrong
	}
	return err
}

// lockVerified locks a user whose password was just checked, and fails if it has changed since. Otherwise a
// sign-in with the old password could open a session just after the change had ended them all.
func lockVerified(ctx context.Context, tx *transaction, verified *accountdb.User, errIfWrong error) (*accountdb.User, error) {
	current, err := lockUser(ctx, tx, verified.ID)
	if err == nil && current.PasswordHash != verified.PasswordHash {
		return nil, errIfWrong
	}
	return current, err
}
