// Package schema models the log, reports and the queue. The database is not sharded.
package schema

import (
	"entgo.io/ent"
	"entgo.io/ent/schema/field"
	"entgo.io/ent/schema/index"

	"madang/ent/column"
	"madang/ent/moderationdb/stored"
)

// postKeyBytes fits a post's ID, its shard key and a letter for its kind.
const postKeyBytes = 23

// Action is an entry of the log, and says how far its work has got.
type Action struct{ ent.Schema }

// Fields of Action.
func (Action) Fields() []ent.Field {
	return []ent.Field{
		column.PrimaryID(),
		// The ID that it has in marks and bans, and whose time is its own. Another subgraph may have made it,
		// and so it need not be unique here.
		column.ID("origin"),
		column.Key("kind", 16),
		column.ID("actor_id"),
		column.ID("user_id"),
		field.JSON("posts", []stored.Post{}).Optional(),
		field.Text("reason"),
		column.OptionalTime("until"),
		field.Bool("hides_posts").Default(false),
		field.String("role").Default(""),
		column.ChangingID("board_id"),
		column.OptionalTime("undone_at"),
		column.ChangingID("undone_by"),
		// When any process may take its work up. NULL once that is finished.
		column.OptionalTime("due_at"),
		// The work goes on in this stage, after this post.
		field.Int("stage").Default(0),
		column.ChangingID("after_id"),
		field.Int("progress").Default(0),
		// It rises with each change of the above, so that of two processes only one saves its place.
		field.Int("turn").Default(0),
	}
}

// Indexes of Action.
func (Action) Indexes() []ent.Index {
	return []ent.Index{
		index.Fields("origin", "kind", "actor_id", "user_id").Unique(),
		index.Fields("origin", "id"),
		index.Fields("user_id", "hides_posts"),
		index.Fields("due_at"),
	}
}

// Subject lists an action in a user's log. Its ID is those of the user, the origin and the action, as text.
type Subject struct{ ent.Schema }

// Fields of Subject.
func (Subject) Fields() []ent.Field {
	return []ent.Field{column.Key("id", 33)}
}

// Report is one user's report of one post.
type Report struct{ ent.Schema }

// Fields of Report.
func (Report) Fields() []ent.Field {
	return []ent.Field{
		column.PrimaryID(),
		column.Key("post", postKeyBytes),
		column.ID("author_id"),
		column.ID("reporter_id"),
		field.String("reason"),
		field.Text("note"),
		column.Time("filed_at"),
		field.Bool("closed").Default(false).Comment("The post is hidden. An undo opens the report again."),
	}
}

// Indexes of Report.
func (Report) Indexes() []ent.Index {
	return []ent.Index{index.Fields("post", "reporter_id").Unique(), index.Fields("closed", "post")}
}

// Hold puts a held post in the queue. It is derived.
type Hold struct{ ent.Schema }

// Fields of Hold.
func (Hold) Fields() []ent.Field {
	return []ent.Field{column.Key("id", postKeyBytes), column.ID("shard")}
}

// Indexes of Hold.
func (Hold) Indexes() []ent.Index {
	return []ent.Index{index.Fields("shard")}
}

// Day is what was last counted for the date that is its ID.
type Day struct{ ent.Schema }

// Fields of Day.
func (Day) Fields() []ent.Field {
	return []ent.Field{column.Key("id", 10), field.Int("sign_ups"), field.Int("articles"), field.Int("comments")}
}
