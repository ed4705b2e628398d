package event

import (
	"madang/internal/ids"
	"madang/internal/rpc"
	"madang/internal/stream"
)

// Follow is whether one user follows another.
type Follow struct {
	Follower ids.ID `json:"follower"`
	Followed ids.ID `json:"followed"`
	// Since is an ID from when the follow began, or zero after an unfollow.
	Since   ids.ID `json:"since,omitempty"`
	Version int    `json:"version"`
}

// FollowChanged says what the follower did, and is sharded by them.
var FollowChanged = stream.Topic[Follow]{Name: "follow_changed"}

// FollowerChange is a follow that has begun or ended in the followed user's list too.
type FollowerChange struct {
	Follow    Follow `json:"follow"`
	Followers int    `json:"followers"`
}

// FollowersChanged is sharded by the followed user.
var FollowersChanged = stream.Topic[FollowerChange]{Name: "followers_changed"}

// FollowerRange selects a user's followers in the order of their IDs, which following again does not change.
type FollowerRange struct {
	User  ids.ID `json:"user"`
	After ids.ID `json:"after,omitempty"`
	Limit int    `json:"limit"`
}

// FollowerList answers a FollowerRange.
type FollowerList struct {
	// IDs can be few, or none, before the end, as those who have unfollowed count towards the limit.
	IDs []ids.ID `json:"ids"`
	// Next is the After of the next range, or zero at the end.
	Next ids.ID `json:"next,omitempty"`
	// Total is the user's follower count.
	Total int `json:"total"`
}

// FollowedQuery asks whom a user follows: out of Among, or of everyone if that is empty.
type FollowedQuery struct {
	Follower ids.ID   `json:"follower"`
	Among    []ids.ID `json:"among,omitempty"`
}

// The calls about follows.
var (
	ListFollowers = rpc.NewCall[FollowerRange, FollowerList]("list_followers", "follow")
	ListFollowed  = rpc.NewCall[FollowedQuery, []ids.ID]("list_followed", "follow")
)
