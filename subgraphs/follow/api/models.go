package api

import (
	"context"
	"slices"
	"sync"

	"madang/contract/viewer"
	"madang/graph"
	"madang/internal/batch"
	"madang/internal/ids"
	"madang/subgraphs/follow"
)

// The lists of users.
type (
	UserConnection = graph.Connection[User]
	UserEdge       = graph.Edge[User]
)

// User is this subgraph's share of a user. Its fields load when they are first asked for, and then
// for all the users that were presented with it.
type User struct {
	ID       string
	id       ids.ID
	index    int
	counts   func() ([]*follow.Counts, error)
	followed func() ([]ids.ID, error)
	blocked  func() ([]bool, error)
}

func (r resolver) present(ctx context.Context, users []ids.ID) []*User {
	counts := sync.OnceValues(func() ([]*follow.Counts, error) { return r.follows.Counts(ctx, users) })
	followed := sync.OnceValues(func() ([]ids.ID, error) { return r.follows.Followed(ctx, viewer.From(ctx), users) })
	blocked := sync.OnceValues(func() ([]bool, error) { return r.follows.Blocked(ctx, viewer.From(ctx), users) })
	shown := make([]*User, len(users))
	for i, id := range users {
		shown[i] = &User{ID: graph.UserID(id), id: id, index: i, counts: counts, followed: followed, blocked: blocked}
	}
	return shown
}

func (r resolver) connect(ctx context.Context, slice graph.Slice, links []follow.Link) *UserConnection {
	users := r.present(ctx, batch.Map(links, func(link follow.Link) ids.ID { return link.User }))
	return graph.Connect(slice, batch.Map(links, func(link follow.Link) string { return link.Since.String() }), batch.Found(users))
}

func (User) IsEntity() {}

func (u *User) FollowerCount() (*int, error) {
	counts, err := u.counts()
	return &counts[u.index].Followers, err
}

func (u *User) FollowingCount() (*int, error) {
	counts, err := u.counts()
	return &counts[u.index].Following, err
}

func (u *User) ViewerFollows() (*bool, error) {
	followed, err := u.followed()
	return new(slices.Contains(followed, u.id)), err
}

func (u *User) ViewerBlocks() (*bool, error) {
	blocked, err := u.blocked()
	if err != nil {
		return nil, err
	}
	return &blocked[u.index], nil
}
