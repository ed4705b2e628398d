package account

import (
	"cmp"
	"context"
	"time"

	"madang/contract/viewer"
	"madang/ent/accountdb/session"
	"madang/internal/fault"
	"madang/internal/store"
	"madang/internal/text"
)

const maxAPITokens = 20

// never is stored as the expiry of a token that has none, so that one comparison finds all that are live.
var never = time.Date(9999, time.January, 1, 0, 0, 0, 0, time.UTC)

// APITokenRequest is what a user sends to get an API token.
type APITokenRequest struct {
	Name, Password string
	ReadOnly       bool
	ExpiresAt      *time.Time
}

// APIToken is a new one. This is the only time that its token is known.
type APIToken struct {
	Token   string
	Session *Session
}

// CreateAPIToken opens a session for a program. graph.NewServer keeps it from what it may not do.
func (s *Service) CreateAPIToken(ctx context.Context, by viewer.Viewer, request APITokenRequest) (*APIToken, error) {
	name, badName := text.Required("name", request.Name, maxSessionName)
	expiry, badExpiry := s.expiryOf(request)
	if err := cmp.Or(by.MustSignIn(), badName, badExpiry); err != nil {
		return nil, err
	}
	verified, err := s.checkPassword(ctx, by, request.Password)
	if err := cmp.Or(err, by.MayWrite()); err != nil {
		return nil, err
	}
	token := newToken()
	return store.Write(ctx, s.db, func(tx *transaction) (*APIToken, error) {
		if _, err := lockVerified(ctx, tx, verified, errBadPassword); err != nil {
			return nil, err
		}
		held, err := tx.DB.Session.Query().Where(session.UserID(by.User), session.APIToken(true), session.ExpiresAtGT(s.now())).Count(ctx)
		if err != nil {
			return nil, err
		}
		if held >= maxAPITokens {
			return nil, fault.BeyondLimit(fault.TooMany, "input", maxAPITokens, "would make more than %d API tokens; end one first")
		}
		row, err := tx.DB.Session.Create().SetID(tx.NewID()).SetUserID(by.User).SetTokenHash(hashToken(token)).SetExpiresAt(expiry).
			SetName(name).SetAPIToken(true).SetReadOnly(request.ReadOnly).Save(ctx)
		if err != nil {
			return nil, err
		}
		return &APIToken{Token: token, Session: sessionOf(row, by)}, nil
	})
}

func (s *Service) expiryOf(request APITokenRequest) (time.Time, error) {
	if request.ExpiresAt == nil || request.ExpiresAt.After(never) {
		return never, nil
	}
	expiry := request.ExpiresAt.UTC().Truncate(time.Millisecond)
	if !expiry.After(s.now()) {
		return expiry, fault.BadInput(fault.NotFuture, "expiresAt", "must be in the future")
	}
	return expiry, nil
}
