package api

import (
	"cmp"
	"context"

	"madang/contract/viewer"
	"madang/graph"
	"madang/internal/batch"
	"madang/subgraphs/timeline"
)

type resolver struct{ timelines *timeline.Service }

func (r resolver) Query() QueryResolver   { return r }
func (r resolver) Entity() EntityResolver { return r }
func (r resolver) User() UserResolver     { return r }

func (r resolver) HomeTimeline(ctx context.Context, first int, after *string) (*TimelineConnection, error) {
	by := viewer.From(ctx)
	slice, invalid := timeline.List.Slice(first, after)
	if err := cmp.Or(by.MustSignIn(), invalid); err != nil {
		return nil, err
	}
	page, err := r.timelines.Home(ctx, by, slice)
	return connect(slice, page), err
}

func (resolver) FindManyUserByIDs(_ context.Context, keys []*UserByIDsInput) ([]*User, error) {
	return batch.Map(keys, func(key *UserByIDsInput) *User { return &User{ID: key.ID} }), nil
}

func (r resolver) Articles(ctx context.Context, user *User, first int, after *string) (*TimelineConnection, error) {
	slice, err := timeline.List.Slice(first, after)
	if err != nil {
		return nil, err
	}
	page, err := r.timelines.ByAuthor(ctx, viewer.From(ctx), graph.ParseUserID(user.ID), slice)
	return connect(slice, page), err
}
