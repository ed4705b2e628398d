package call

import (
	"madang/internal/ids"
	"madang/internal/rpc"
)

// FollowerRange selects a user's followers in the order of their IDs, which following again does not change.
type FollowerRange struct {
	User  ids.ID `json:"user"`
	After ids.ID `json:"after,omitempty"`
	Limit int    `json:"limit"`
}

// FollowerList answers a FollowerRange.
type FollowerList struct {
	// IDs may be short, or empty, before the end of the list, because users who have unfollowed count towards
	// the limit. Only Next says whether there are more.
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

// Block is one user's block of another.
type Block struct {
	Blocker ids.ID `json:"blocker"`
	Blocked ids.ID `json:"blocked"`
	// Since is an ID from when the block began. A question leaves it out.
	Since ids.ID `json:"since,omitempty"`
}

// The calls about blocks. Both are exact.
var (
	// ListBlocks answers with all of a user's blocks, the newest first. There are 1,000 at most.
	ListBlocks = rpc.NewCall[ids.ID, []Block]("list_blocks", "follow")
	// CheckBlocks says of each block whether it is in force.
	CheckBlocks = rpc.NewCall[[]Block, []bool]("check_blocks", "follow")
)
