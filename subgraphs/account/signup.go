package account

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"

	"madang/contract/event"
	"madang/contract/viewer"
	"madang/ent/accountdb"
	"madang/internal/fault"
	"madang/internal/store"
	"madang/internal/text"
	"madang/subgraphs/account/handle"
)

const (
	minPassword = 8
	maxPassword = 256
	adminHandle = "admin"
)

// CheckPassword refuses a password that may not be set. field is the input that it came from.
func CheckPassword(field, password string) error {
	return text.Verbatim(field, password, minPassword, maxPassword)
}

// SignUp creates a member and signs them in.
func (s *Service) SignUp(ctx context.Context, typedHandle, password string) (*Session, error) {
	insert, err := s.prepareUser(ctx, typedHandle, password, viewer.Member)
	if err != nil {
		return nil, err
	}
	return store.Write(ctx, s.db, func(tx *transaction) (*Session, error) {
		row, err := insert(tx)
		if err != nil {
			return nil, err
		}
		emitUser(tx, row.ID, event.UserCreated, row)
		return s.openSession(ctx, tx, row)
	})
}

// prepareUser does the checks and the slow hash, and leaves only the insert to the transaction.
func (s *Service) prepareUser(ctx context.Context, typedHandle, password string, role viewer.Role) (func(*transaction) (*accountdb.User, error), error) {
	name, badHandle := handle.Parse(typedHandle)
	if err := cmp.Or(badHandle, CheckPassword("password", password)); err != nil {
		return nil, err
	}
	hash, err := s.passwords.Hash(ctx, password)
	return func(tx *transaction) (*accountdb.User, error) {
		row, err := tx.DB.User.Create().SetID(tx.NewID()).SetHandle(name.Display).SetHandleKey(name.Key).
			SetPasswordHash(hash).SetRole(string(role)).SetDisplayName("").SetBio("").Save(ctx)
		if accountdb.IsConstraintError(err) {
			return nil, fault.New(fault.Taken, "the handle %q is taken", name.Display)
		}
		return row, err
	}, err
}

// createFirstAdmin gives a new site someone to run it.
func (s *Service) createFirstAdmin(ctx context.Context, settings Settings) error {
	if exists, err := s.db.Read.User.Query().Exist(ctx); exists || err != nil {
		return err
	}
	password := cmp.Or(settings.AdminPassword, rand.Text())
	insert, err := s.prepareUser(ctx, adminHandle, password, viewer.Admin)
	if err == nil {
		err = store.Exec(ctx, s.db, func(tx *transaction) error {
			row, err := insert(tx)
			if err == nil {
				emitUser(tx, operator, event.UserCreated, row)
			}
			return err
		})
	}
	switch {
	case fault.Is(err, fault.Conflict): // Another process was first.
	case err != nil:
		return fmt.Errorf("create the user %s: %w", adminHandle, err)
	case settings.AdminPassword == "":
		settings.RevealPassword(adminHandle, password)
	}
	return nil
}

func (s *Service) isUnused(ctx context.Context, _ struct{}) (bool, error) {
	users, err := s.db.Read.User.Query().Limit(2).IDs(ctx)
	return len(users) == 1, err
}
