package account

import (
	"cmp"
	"context"
	"strings"

	"madang/contract/event"
	"madang/contract/viewer"
	"madang/ent/accountdb"
	"madang/ent/accountdb/email"
	"madang/internal/batch"
	"madang/internal/fault"
	"madang/internal/ids"
	"madang/internal/mail"
	"madang/internal/store"
)

// Email is a user's confirmed address, or nil. It is never cached, and a page of users shares a few reads.
func (s *Service) Email(ctx context.Context, user ids.ID) (*string, error) {
	return s.emailReads.Do(ctx, user)
}

// loadEmails has a slot for each user, which is nil without a confirmed address.
func (s *Service) loadEmails(ctx context.Context, users []ids.ID) ([]*string, error) {
	rows, err := s.db.Read.Email.Query().Where(email.IDIn(users...)).All(ctx)
	return batch.Align(users, rows, func(row *accountdb.Email) (ids.ID, string) { return row.ID, row.Address }), err
}

// SetEmail has a link mailed to an address. It never looks whether someone has that address, so neither its
// answer nor its timing can tell.
func (s *Service) SetEmail(ctx context.Context, by viewer.Viewer, typed, password string) (*event.User, error) {
	address, badAddress := parseEmail(typed)
	if err := cmp.Or(by.MustSignIn(), badAddress); err != nil {
		return nil, err
	}
	verified, err := s.checkPassword(ctx, by, password)
	if err := cmp.Or(err, by.MayWrite()); err != nil {
		return nil, err
	}
	if s.mail == nil {
		return nil, fault.New(fault.NoMail, "this site sends no mail")
	}
	return store.Write(ctx, s.db, func(tx *transaction) (*event.User, error) {
		locked, err := lockVerified(ctx, tx, verified, errBadPassword)
		if err != nil {
			return nil, err
		}
		// The earlier address may have been a typo, whose owner could otherwise take the account.
		if err := endLinksTo(ctx, tx, by.User, toConfirm); err != nil {
			return nil, err
		}
		if err := rememberLanguage(ctx, tx, by, locked); err != nil {
			return nil, err
		}
		return userOf(locked), s.oweLetter(ctx, tx, by, toConfirm, by.User, address)
	})
}

// RemoveEmail works on a site that no longer sends mail, too.
func (s *Service) RemoveEmail(ctx context.Context, by viewer.Viewer, password string) (*event.User, error) {
	verified, err := s.checkPassword(ctx, by, password)
	if err := cmp.Or(err, by.MayWrite()); err != nil {
		return nil, err
	}
	return store.Write(ctx, s.db, func(tx *transaction) (*event.User, error) {
		locked, err := lockVerified(ctx, tx, verified, errBadPassword)
		if err != nil {
			return nil, err
		}
		return userOf(locked), dropEmail(ctx, tx, by.User)
	})
}

// ConfirmEmail gives a link's user the address that it was mailed to.
func (s *Service) ConfirmEmail(ctx context.Context, token string) (*event.User, error) {
	found, err := s.findLink(ctx, toConfirm, token)
	if err != nil {
		return nil, err
	}
	return store.Write(ctx, s.db, func(tx *transaction) (*event.User, error) {
		locked, err := useLink(ctx, tx, found)
		if err != nil {
			return nil, err
		}
		owner := userOf(locked)
		if err := (viewer.Viewer{Banned: owner.IsBannedAt(s.now())}).MayWrite(); err != nil {
			return nil, err
		}
		if err := dropEmail(ctx, tx, owner.ID); err != nil {
			return nil, err
		}
		err = tx.DB.Email.Create().SetID(owner.ID).SetAddress(found.Address).SetAddressKey(EmailKey(found.Address)).Exec(ctx)
		if accountdb.IsConstraintError(err) {
			return nil, fault.New(fault.Taken, "another account has this address")
		}
		return owner, err
	})
}

// dropEmail takes away a locked user's address, and ends the links that it may have been sent.
func dropEmail(ctx context.Context, tx *transaction, user ids.ID) error {
	if err := endLinks(ctx, tx, user); err != nil {
		return err
	}
	_, err := tx.DB.Email.Delete().Where(email.ID(user)).Exec(ctx)
	return err
}

func parseEmail(typed string) (string, error) {
	address, err := mail.ParseAddress(strings.Trim(typed, " \t"))
	if err != nil {
		return "", fault.BadInput(fault.BadEmail, "email", "must be an address such as name@example.com")
	}
	return address, nil
}

// EmailKey is what is compared. A parsed address is ASCII.
func EmailKey(address string) string { return strings.ToLower(address) }
