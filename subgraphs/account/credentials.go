package account

import (
	"cmp"
	"context"

	"madang/contract/call"
	"madang/contract/viewer"
	"madang/ent/accountdb"
	"madang/ent/accountdb/session"
	"madang/internal/fault"
	"madang/internal/ids"
	"madang/internal/text"
)

var errBadPassword = fault.BadInput(fault.WrongPassword, "password", "is wrong")

// checkPassword is for what a stolen session alone must not do. Pass its user to lockVerified, with errBadPassword.
func (s *Service) checkPassword(ctx context.Context, by viewer.Viewer, typed string) (*accountdb.User, error) {
	if err := cmp.Or(by.MustSignIn(), text.Verbatim("password", typed, 0, maxPassword)); err != nil {
		return nil, err
	}
	row, err := s.db.Read.User.Get(ctx, by.User)
	if accountdb.IsNotFound(err) {
		return nil, call.ErrNoUser
	} else if err != nil {
		return nil, err
	}
	return row, s.matchPassword(ctx, row, typed, errBadPassword)
}

// eraseCredentials deletes a locked user's sessions, API tokens, address, links and unsent letters. The
// allowances of mailboxes name no user and stay for their few hours, or signing up anew would refill them.
func eraseCredentials(ctx context.Context, tx *transaction, user ids.ID) error {
	if err := endSessions(ctx, tx, session.UserID(user)); err != nil {
		return err
	}
	return dropEmail(ctx, tx, user)
}
