package account

import (
	"cmp"
	"context"

	"madang/contract/event"
	"madang/contract/viewer"
	"madang/ent/accountdb"
	"madang/ent/accountdb/session"
	"madang/ent/accountdb/user"
	"madang/internal/fault"
	"madang/internal/store"
	"madang/internal/text"
	"madang/subgraphs/account/password"
)

var errWrongCredentials = fault.New(fault.WrongCredentials, "the handle or the password is wrong")

// SignIn opens a session. An unknown handle and a wrong password take the same time and give the same error,
// so that neither reveals which handles exist. Only a hash from another forum takes a time of its own.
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

// matchPassword also replaces a hash from another forum, in the row as well.
func (s *Service) matchPassword(ctx context.Context, row *accountdb.User, typed string, errIfWrong error) error {
	switch matches, err := s.passwords.Matches(ctx, typed, row.PasswordHash); {
	case err != nil:
		return err
	case !matches:
		return errIfWrong
	case password.IsCurrent(row.PasswordHash):
		return nil
	}
	hash, err := s.passwords.Hash(ctx, typed)
	if err != nil {
		return err
	}
	replaced, err := s.db.Autocommit.User.Update().Where(user.ID(row.ID), user.PasswordHash(row.PasswordHash)).SetPasswordHash(hash).Save(ctx)
	if replaced > 0 || err != nil {
		row.PasswordHash = hash
		return err
	}
	// Another sign-in was first, or the password has changed. Either way the hash is now a current one.
	now, err := s.db.Read.User.Get(ctx, row.ID)
	if err != nil {
		return cmp.Or(accountdb.MaskNotFound(err), errIfWrong)
	}
	row.PasswordHash = now.PasswordHash
	return s.matchPassword(ctx, row, typed, errIfWrong)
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
