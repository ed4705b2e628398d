package api

import (
	"cmp"
	"context"

	"madang/contract/viewer"
	"madang/graph"
	"madang/internal/batch"
	"madang/internal/ids"
	"madang/subgraphs/account"
)

type resolver struct{ accounts *account.Service }

// root is apart from resolver, whose method User resolves Query.user.
type root struct{ resolver }

func (r root) User() UserResolver { return r.resolver }

func (r resolver) Query() QueryResolver       { return r }
func (r resolver) Mutation() MutationResolver { return r }
func (r resolver) Entity() EntityResolver     { return r }

func (r resolver) Site(ctx context.Context) (*Site, error) {
	return siteOf(r.accounts.Site(ctx, viewer.From(ctx))), nil
}

func (r resolver) Viewer(ctx context.Context) (*User, error) {
	by := viewer.From(ctx)
	user, err := r.accounts.Self(ctx, by)
	return graph.Present(user, err, r.shownTo(by).user)
}

func (r resolver) User(ctx context.Context, handle string) (*User, error) {
	user, err := r.accounts.ByHandle(ctx, handle)
	return graph.Present(user, err, r.shownTo(viewer.From(ctx)).user)
}

func (r resolver) Users(ctx context.Context, handlePrefix *string, role *Role, banned *bool, first int, after *string) (*UserConnection, error) {
	by := viewer.From(ctx)
	slice, badSlice := account.UserList.Slice(first, after)
	if err := cmp.Or(by.MustSignIn(), badSlice); err != nil {
		return nil, err
	}
	filter := account.UserFilter{HandlePrefix: *cmp.Or(handlePrefix, new("")), Role: viewer.Role(*cmp.Or(role, new(Role))), Banned: banned}
	users, err := r.accounts.ListUsers(ctx, by, filter, slice)
	if err != nil {
		return nil, err
	}
	return r.shownTo(by).page(slice, users), nil
}

func (r resolver) Invites(ctx context.Context) ([]*Invite, error) {
	by := viewer.From(ctx)
	invites, err := r.accounts.Invites(ctx, by)
	if err != nil {
		return nil, err
	}
	return batch.Map(invites, r.shownTo(by).invite), nil
}

func (r resolver) FindManyUserByIDs(ctx context.Context, keys []*UserByIDsInput) ([]*User, error) {
	users := r.accounts.Users(ctx, batch.Map(keys, func(key *UserByIDsInput) ids.ID { return graph.ParseUserID(key.ID) }))
	return graph.Items(ctx, batch.Convert(users, r.shownTo(viewer.From(ctx)).user)), nil
}

func (r resolver) SignUp(ctx context.Context, input SignUpInput) (*SessionPayload, error) {
	session, err := r.accounts.SignUp(ctx, viewer.From(ctx), input)
	return graph.Present(session, err, r.sessionPayload)
}

func (r resolver) SignIn(ctx context.Context, handle, password string) (*SessionPayload, error) {
	session, err := r.accounts.SignIn(ctx, viewer.From(ctx), handle, password)
	return graph.Present(session, err, r.sessionPayload)
}

func (r resolver) SignOut(ctx context.Context) (*UserPayload, error) {
	by := viewer.From(ctx)
	user, err := r.accounts.SignOut(ctx, by)
	return graph.Present(user, err, r.shownTo(by).payload)
}

func (r resolver) ChangePassword(ctx context.Context, currentPassword, newPassword string) (*UserPayload, error) {
	by := viewer.From(ctx)
	user, err := r.accounts.ChangePassword(ctx, by, currentPassword, newPassword)
	return graph.Present(user, err, r.shownTo(by).payload)
}

func (r resolver) UpdateProfile(ctx context.Context, input UpdateProfileInput) (*UserPayload, error) {
	by := viewer.From(ctx)
	user, err := r.accounts.UpdateProfile(ctx, by, input)
	return graph.Present(user, err, r.shownTo(by).payload)
}

func (r resolver) SetUserRole(ctx context.Context, userID string, role Role) (*UserPayload, error) {
	by := viewer.From(ctx)
	user, err := r.accounts.SetRole(ctx, by, graph.ParseUserID(userID), viewer.Role(role))
	return graph.Present(user, err, r.shownTo(by).payload)
}

func (r resolver) SetUserBanned(ctx context.Context, userID string, banned bool) (*UserPayload, error) {
	by := viewer.From(ctx)
	user, err := r.accounts.SetBanned(ctx, by, graph.ParseUserID(userID), banned)
	return graph.Present(user, err, r.shownTo(by).payload)
}

func (r resolver) UpdateSite(ctx context.Context, input UpdateSiteInput) (*SitePayload, error) {
	site, err := r.accounts.UpdateSite(ctx, viewer.From(ctx), input)
	return graph.Present(site, err, sitePayload)
}

func (r resolver) CreateInvite(ctx context.Context, uses, days int) (*InvitePayload, error) {
	invite, err := r.accounts.CreateInvite(ctx, viewer.From(ctx), uses, days)
	return graph.Present(invite, err, invitePayload)
}

func (r resolver) RevokeInvite(ctx context.Context, code string) (*InvitePayload, error) {
	invite, err := r.accounts.RevokeInvite(ctx, viewer.From(ctx), code)
	return graph.Present(invite, err, invitePayload)
}
