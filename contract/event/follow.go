package event

import (
	"madang/internal/events/stream"
	"madang/internal/ids"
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

// FollowerChange is a follow or an unfollow that has reached the followed user's side, with their new count.
type FollowerChange struct {
	Follow    Follow `json:"follow"`
	Followers int    `json:"followers"`
}

// FollowersChanged is sharded by the followed user.
var FollowersChanged = stream.Topic[FollowerChange]{Name: "followers_changed"}

// BlockChange says that one user has blocked or unblocked another. Which of the two holds now is for follow to say.
type BlockChange struct {
	Blocker ids.ID `json:"blocker"`
	Blocked ids.ID `json:"blocked"`
}

// BlockChanged is sharded by the blocker.
var BlockChanged = stream.Topic[BlockChange]{Name: "block_changed"}
