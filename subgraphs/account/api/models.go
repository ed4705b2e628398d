package api

import (
	"cmp"
	"time"

	"madang/contract/event"
	"madang/contract/upload"
	"madang/contract/viewer"
	"madang/graph"
	"madang/internal/batch"
	"madang/subgraphs/account"
)

// These are the service's own types.
type (
	SignUpInput        = account.Application
	SignUpPolicy       = account.SignUpPolicy
	UpdateProfileInput = account.ProfileUpdate
	UpdateSiteInput    = account.SiteUpdate
)

// These are a page of users.
type (
	UserConnection = graph.Connection[User]
	UserEdge       = graph.Edge[User]
)

// User is the schema's User, as one viewer may see it.
type User struct {
	ID, Handle, DisplayName string
	Bio, AvatarURL          *string
	Role                    Role
	Banned                  *bool
	Ban                     *Ban
	CreatedAt               time.Time

	showsEmail bool
}

// IsEntity marks the type for federation.
func (User) IsEntity() {}

// shownTo presents users as one viewer may see them at one time.
type shownTo struct {
	viewer viewer.Viewer
	now    time.Time
}

func (r resolver) shownTo(by viewer.Viewer) shownTo { return shownTo{by, r.accounts.Now()} }

func (to shownTo) user(u *event.User) *User {
	shown := &User{ID: graph.UserID(u.ID), Handle: u.Handle, DisplayName: u.Handle, Role: Role(u.Role), CreatedAt: u.ID.TimeOr(u.CreatedAt)}
	shown.showsEmail = to.viewer.User == u.ID || to.viewer.Role == viewer.Admin
	seesAll := to.viewer.User == u.ID || to.viewer.IsStaff()
	if seesAll || !u.ProfileHidden {
		shown.DisplayName, shown.Bio = cmp.Or(u.DisplayName, u.Handle), graph.Optional(u.Bio)
		shown.AvatarURL = graph.Optional(u.Avatar.URL(upload.Avatar))
	}
	if seesAll {
		shown.Banned = new(u.IsBannedAt(to.now))
		if *shown.Banned {
			shown.Ban = &Ban{Reason: graph.Optional(u.BanReason), Until: u.BannedUntil}
		}
	}
	return shown
}

func (to shownTo) payload(u *event.User) *UserPayload { return &UserPayload{User: to.user(u)} }

func (to shownTo) page(slice graph.Slice, users []*event.User) *UserConnection {
	positions := batch.Map(users, func(u *event.User) string { return u.ID.String() })
	return graph.Connect(slice, positions, batch.Map(users, func(u *event.User) batch.Result[User] { return batch.Result[User]{Value: to.user(u)} }))
}

func (to shownTo) invite(i *account.Invite) *Invite {
	shown := &Invite{Code: i.Code, UsesLeft: i.UsesLeft, ExpiresAt: i.ExpiresAt}
	if i.Creator != nil {
		shown.CreatedBy = to.user(i.Creator)
	}
	return shown
}

func invitePayload(i *account.Invite) *InvitePayload {
	return &InvitePayload{Code: i.Code, ExpiresAt: i.ExpiresAt}
}

func (r resolver) sessionPayload(s *account.SignedIn) *SessionPayload {
	return &SessionPayload{Token: &s.Token, ExpiresAt: &s.ExpiresAt, User: r.shownTo(viewer.Viewer{User: s.User.ID}).user(s.User)}
}
