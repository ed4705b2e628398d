// Package stored has the types of the moderation database's JSON columns. Their JSON is a stored format.
package stored

import "madang/internal/ids"

// Post is one that an action names, as it was then.
type Post struct {
	ID        ids.ID `json:"id"`
	Shard     ids.ID `json:"shard"`
	IsComment bool   `json:"isComment,omitempty"`
	Author    ids.ID `json:"author"`
	// HeldVersion is the version that an approval releases, or zero if the post was not held.
	HeldVersion int `json:"heldVersion,omitempty"`
}
