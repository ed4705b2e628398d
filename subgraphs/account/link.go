package account

import (
	"context"
	"crypto/rand"
	"encoding/base64"
	"time"

	"madang/ent/accountdb"
	"madang/ent/accountdb/email"
	"madang/ent/accountdb/letter"
	"madang/ent/accountdb/link"
	"madang/internal/fault"
	"madang/internal/ids"
	"madang/internal/store"
)

// purpose is what a link does. Its text is stored, and is the path of the page that the link opens.
type purpose string

const (
	toConfirm purpose = "confirm"
	toReset   purpose = "reset"
)

const (
	confirmLifetime     = 24 * time.Hour
	mailedResetLifetime = time.Hour
	adminsResetLifetime = 24 * time.Hour

	tokenBytes = 32
)

var errBadLink = fault.BadInput(fault.BadLink, "token", "is unknown, used or expired; ask for a new link")

// Link is a new link's token. This is the only time that it is known.
type Link struct {
	Token     string
	ExpiresAt time.Time

	id ids.ID
}

func newToken() string {
	random := make([]byte, tokenBytes)
	rand.Read(random)
	return base64.RawURLEncoding.EncodeToString(random)
}

// issueLink needs the user's lock, or the link could slip past a change that ends them all.
func (s *Service) issueLink(ctx context.Context, tx *transaction, user ids.ID, what purpose, address string, lifetime time.Duration) (*Link, error) {
	issued := &Link{Token: newToken(), ExpiresAt: s.now().Add(lifetime), id: tx.NewID()}
	return issued, tx.DB.Link.Create().SetID(issued.id).SetPurpose(string(what)).SetUserID(user).SetAddress(address).
		SetTokenHash(hashToken(issued.Token)).SetExpiresAt(issued.ExpiresAt).Exec(ctx)
}

func (s *Service) findLink(ctx context.Context, what purpose, token string) (*accountdb.Link, error) {
	found, err := s.db.Read.Link.Query().Where(link.TokenHash(hashToken(token)), link.Purpose(string(what)), link.ExpiresAtGT(s.now())).Only(ctx)
	if accountdb.IsNotFound(err) {
		return nil, errBadLink
	}
	return found, err
}

// useLink locks the link's user. Of several who bring one link at once, only the first finds its row.
func useLink(ctx context.Context, tx *transaction, found *accountdb.Link) (*accountdb.User, error) {
	locked, err := lockUser(ctx, tx, found.UserID)
	if fault.Is(err, fault.NotFound) {
		return nil, errBadLink
	} else if err != nil {
		return nil, err
	}
	deleted, err := tx.DB.Link.Delete().Where(link.ID(found.ID)).Exec(ctx)
	if deleted == 0 && err == nil {
		return nil, errBadLink
	}
	return locked, err
}

// endLinks ends all of a locked user's links, also those that have yet to be mailed.
func endLinks(ctx context.Context, tx *transaction, user ids.ID) error {
	if err := endLinksTo(ctx, tx, user, toConfirm); err != nil {
		return err
	}
	return endLinksTo(ctx, tx, user, toReset)
}

func endLinksTo(ctx context.Context, tx *transaction, user ids.ID, what purpose) error {
	if _, err := tx.DB.Link.Delete().Where(link.UserID(user), link.Purpose(string(what))).Exec(ctx); err != nil {
		return err
	}
	owed := letter.UserID(user)
	if what == toReset {
		confirmed, err := tx.DB.Email.Query().Where(email.ID(user)).Only(ctx)
		if err != nil {
			return accountdb.MaskNotFound(err)
		}
		owed = letter.Address(confirmed.AddressKey)
	}
	_, err := tx.DB.Letter.Delete().Where(owed, letter.Purpose(string(what))).Exec(ctx)
	return err
}

func (s *Service) sweepLinks(ctx context.Context) (more bool, err error) {
	return false, store.Drain(ctx, s.db, func(tx *transaction, limit int) (int, error) {
		expired, err := tx.DB.Link.Query().Where(link.ExpiresAtLTE(s.now())).Limit(limit).IDs(ctx)
		if len(expired) > 0 {
			_, err = tx.DB.Link.Delete().Where(link.IDIn(expired...)).Exec(ctx)
		}
		return len(expired), err
	})
}
