package api

import (
	"context"

	"madang/contract/viewer"
	"madang/graph"
	"madang/internal/batch"
	"madang/subgraphs/account"
)

// CreateAPITokenInput is the service's own type.
type CreateAPITokenInput = account.APITokenRequest

func sessionOf(s *account.Session) *Session {
	return &Session{
		ID: graph.SessionID(s.ID), Name: graph.Optional(s.Name), APIToken: s.APIToken, ReadOnly: s.ReadOnly, Current: s.Current,
		CreatedAt: s.ID.Time(), ExpiresAt: s.ExpiresAt,
	}
}

func (r resolver) Sessions(ctx context.Context) ([]*Session, error) {
	sessions, err := r.accounts.Sessions(ctx, viewer.From(ctx))
	if err != nil {
		return nil, err
	}
	return batch.Map(sessions, sessionOf), nil
}

func (r resolver) CreateAPIToken(ctx context.Context, input CreateAPITokenInput) (*APITokenPayload, error) {
	made, err := r.accounts.CreateAPIToken(ctx, viewer.From(ctx), input)
	return graph.Present(made, err, func(made *account.APIToken) *APITokenPayload {
		return &APITokenPayload{Token: made.Token, Session: sessionOf(made.Session)}
	})
}

func (r resolver) EndSession(ctx context.Context, id string) (*DeletePayload, error) {
	if err := r.accounts.EndSession(ctx, viewer.From(ctx), graph.ParseSessionID(id)); err != nil {
		return nil, err
	}
	return &DeletePayload{DeletedID: id}, nil
}

func (r resolver) DeleteAccount(ctx context.Context, password string, deletePosts bool) (*DeletePayload, error) {
	by := viewer.From(ctx)
	if err := r.accounts.Delete(ctx, by, password, deletePosts); err != nil {
		return nil, err
	}
	return &DeletePayload{DeletedID: graph.UserID(by.User)}, nil
}

func (r resolver) Email(ctx context.Context, user *User) (*string, error) {
	if !user.showsEmail {
		return nil, nil
	}
	return r.accounts.Email(ctx, graph.ParseUserID(user.ID))
}

func (r resolver) SetEmail(ctx context.Context, email *string, password string) (*UserPayload, error) {
	by := viewer.From(ctx)
	if email == nil {
		user, err := r.accounts.RemoveEmail(ctx, by, password)
		return graph.Present(user, err, r.shownTo(by).payload)
	}
	user, err := r.accounts.SetEmail(ctx, by, *email, password)
	return graph.Present(user, err, r.shownTo(by).payload)
}

func (r resolver) ConfirmEmail(ctx context.Context, token string) (*UserPayload, error) {
	user, err := r.accounts.ConfirmEmail(ctx, token)
	return graph.Present(user, err, r.shownTo(viewer.From(ctx)).payload)
}

func (r resolver) RequestPasswordReset(ctx context.Context, email string) (*AcceptedPayload, error) {
	accepted, err := r.accounts.RequestPasswordReset(ctx, viewer.From(ctx), email)
	if err != nil {
		return nil, err
	}
	return &AcceptedPayload{Accepted: accepted}, nil
}

func (r resolver) CreatePasswordReset(ctx context.Context, userID string) (*PasswordResetPayload, error) {
	link, err := r.accounts.CreatePasswordReset(ctx, viewer.From(ctx), graph.ParseUserID(userID))
	return graph.Present(link, err, func(link *account.Link) *PasswordResetPayload {
		return &PasswordResetPayload{Token: link.Token, ExpiresAt: link.ExpiresAt}
	})
}

func (r resolver) ResetPassword(ctx context.Context, token, newPassword string) (*SessionPayload, error) {
	session, err := r.accounts.ResetPassword(ctx, viewer.From(ctx), token, newPassword)
	return graph.Present(session, err, r.sessionPayload)
}
