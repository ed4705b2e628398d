package api

import (
	"cmp"
	"context"

	"madang/contract/viewer"
	"madang/graph"
	"madang/internal/batch"
	"madang/internal/ids"
	"madang/subgraphs/follow"
)

type resolver struct{ follows *follow.Service }

func (r resolver) Query() QueryResolver       { return r }
func (r resolver) Mutation() MutationResolver { return r }
func (r resolver) Entity() EntityResolver     { return r }
func (r resolver) User() UserResolver         { return r }

func (r resolver) FollowUser(ctx context.Context, userID string) (*FollowPayload, error) {
	return r.set(ctx, graph.ParseUserID(userID), true)
}

func (r resolver) UnfollowUser(ctx context.Context, userID string) (*FollowPayload, error) {
	return r.set(ctx, graph.ParseUserID(userID), false)
}

func (r resolver) set(ctx context.Context, user ids.ID, follows bool) (*FollowPayload, error) {
	return &FollowPayload{User: r.present(ctx, []ids.ID{user})[0]}, r.follows.Set(ctx, viewer.From(ctx), user, follows)
}

func (r resolver) FindManyUserByIDs(ctx context.Context, keys []*UserByIDsInput) ([]*User, error) {
	return r.present(ctx, batch.Map(keys, func(key *UserByIDsInput) ids.ID { return graph.ParseUserID(key.ID) })), nil
}

func (r resolver) Followers(ctx context.Context, user *User, first int, after *string) (*UserConnection, error) {
	slice, err := follow.List.Slice(first, after)
	if err != nil {
		return nil, err
	}
	links, err := r.follows.Followers(ctx, user.id, slice)
	return r.connect(ctx, slice, links), err
}

func (r resolver) Following(ctx context.Context, user *User, first int, after *string) (*UserConnection, error) {
	slice, err := follow.List.Slice(first, after)
	if err != nil {
		return nil, err
	}
	links, err := r.follows.Following(ctx, user.id, slice)
	return r.connect(ctx, slice, links), err
}

func (r resolver) BlockUser(ctx context.Context, userID string) (*UserPayload, error) {
	user := graph.ParseUserID(userID)
	return &UserPayload{User: r.present(ctx, []ids.ID{user})[0]}, r.follows.Block(ctx, viewer.From(ctx), user)
}

func (r resolver) UnblockUser(ctx context.Context, userID string) (*UserPayload, error) {
	user := graph.ParseUserID(userID)
	return &UserPayload{User: r.present(ctx, []ids.ID{user})[0]}, r.follows.Unblock(ctx, viewer.From(ctx), user)
}

func (r resolver) BlockedUsers(ctx context.Context, first int, after *string) (*UserConnection, error) {
	by := viewer.From(ctx)
	slice, badSlice := follow.BlockList.Slice(first, after)
	if err := cmp.Or(by.MustSignIn(), badSlice); err != nil {
		return nil, err
	}
	links, err := r.follows.Blocks(ctx, by.User, slice)
	return r.connect(ctx, slice, links), err
}
