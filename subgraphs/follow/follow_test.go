package follow_test

import (
	"fmt"
	"slices"
	"testing"

	"madang/contract/call"
	"madang/contract/event"
	"madang/contract/viewer"
	"madang/internal/apitest"
	"madang/internal/batch"
	"madang/internal/ids"
	"madang/subgraphs/follow/api"
	"madang/subgraphs/internal/hosttest"
)

type vars = apitest.Vars

const (
	followUser   = `mutation($id: ID!) { followUser(userId: $id) { user { viewerFollows } } }`
	unfollowUser = `mutation($id: ID!) { unfollowUser(userId: $id) { user { viewerFollows } } }`
)

// start runs the subgraph on a site that has n users.
func start(t *testing.T, n int) (h *hosttest.Host, users []*hosttest.User) {
	h = hosttest.New(t)
	accounts := make([]ids.ID, n)
	for i := range accounts {
		accounts[i] = h.NewID()
	}
	hosttest.Answer(h, call.UserExists, func(user ids.ID) bool { return slices.Contains(accounts, user) })
	h.Start(api.Subgraph(), event.FollowChanged.Name, event.FollowersChanged.Name, event.BlockChanged.Name)
	return h, batch.Map(accounts, func(user ids.ID) *hosttest.User { return h.As(viewer.Viewer{User: user, Role: viewer.Member}) })
}

func follow(by, whom *hosttest.User)   { by.Ask(followUser, vars{"id": whom.ID}) }
func unfollow(by, whom *hosttest.User) { by.Ask(unfollowUser, vars{"id": whom.ID}) }

// state is a user's followerCount, followingCount and viewerFollows, as a JSON list.
func state(by, of *hosttest.User) string {
	return by.Entity("User", of.ID, "followerCount followingCount viewerFollows").Get("@values").Raw
}

// pages reads the user's followers or following to the end.
func pages(of *hosttest.User, list string, size int) [][]string {
	fields := fmt.Sprintf("list: %s(first: %d, after: $after) { nodes { id } pageInfo { hasNextPage endCursor } }", list, size)
	return apitest.PageFields(of.Pages(hosttest.EntityQuery("User", fields, of.ID), nil, "_entities.0.list"), "id")
}

// seedFollowers writes n followers straight into the followed user's side, and returns them in order.
func seedFollowers(h *hosttest.Host, user *hosttest.User, n int) (followers []ids.ID) {
	var seeded [][]any
	for range n {
		id := h.NewID()
		followers, seeded = append(followers, id), append(seeded, []any{id, user.User, id, id, 1})
	}
	h.Insert("followers (id, user_id, follower_id, since, version)", seeded)
	h.Insert("follow_counts (id, followers)", [][]any{{user.User, n}})
	return followers
}
