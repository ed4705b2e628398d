// Package schema models follows and blocks. A follow is stored twice, once on the shard of each of its two users.
package schema

import (
	"entgo.io/ent"
	"entgo.io/ent/schema/field"
	"entgo.io/ent/schema/index"

	"madang/ent/column"
	"madang/internal/ids"
)

// Following is a follow on the follower's shard, which decides. Its ID says when the follow began.
type Following struct{ ent.Schema }

// Fields of Following.
func (Following) Fields() []ent.Field {
	return []ent.Field{column.PrimaryID(), column.ID("user_id"), column.ID("followed_id")}
}

// Indexes of Following.
func (Following) Indexes() []ent.Index {
	return []ent.Index{index.Fields("user_id", "followed_id").Unique(), index.Fields("user_id", "id")}
}

// Follower is the copy on the followed user's shard. It outlives an unfollow, so that its version
// can outrank a late event.
type Follower struct{ ent.Schema }

// Fields of Follower.
func (Follower) Fields() []ent.Field {
	return []ent.Field{
		column.PrimaryID(),
		column.ID("user_id"),
		column.ID("follower_id"),
		field.Int64("since").GoType(ids.ID(0)).Comment("The Following's ID, or zero after an unfollow."),
		field.Int("version"),
	}
}

// Indexes of Follower.
func (Follower) Indexes() []ent.Index {
	return []ent.Index{index.Fields("user_id", "follower_id").Unique(), index.Fields("user_id", "since", "follower_id"), index.Fields("follower_id")}
}

// FollowCount holds both counts of the user with the same ID. Every write locks this row first.
type FollowCount struct{ ent.Schema }

// Fields of FollowCount.
func (FollowCount) Fields() []ent.Field {
	return []ent.Field{
		column.PrimaryID(),
		field.Int("followers").Default(0),
		field.Int("following").Default(0),
		field.Int("version").Default(0).Comment("Rises each time that the user follows or unfollows."),
		field.Bool("closed").Default(false).Comment("The account has ended."),
	}
}

// Block is on the shard of the user who blocks. Its ID says when it began.
type Block struct{ ent.Schema }

// Fields of Block.
func (Block) Fields() []ent.Field {
	return []ent.Field{column.PrimaryID(), column.ID("user_id"), column.ID("blocked_id")}
}

// Indexes of Block.
func (Block) Indexes() []ent.Index {
	return []ent.Index{index.Fields("user_id", "blocked_id").Unique(), index.Fields("user_id", "id"), index.Fields("blocked_id")}
}
