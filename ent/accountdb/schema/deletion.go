package schema

import (
	"entgo.io/ent"
	"entgo.io/ent/schema/field"
	"entgo.io/ent/schema/index"

	"madang/ent/column"
)

// Deletion is all that is kept of the user with the same ID, whose account has ended.
type Deletion struct{ ent.Schema }

// Fields of Deletion.
func (Deletion) Fields() []ent.Field {
	return []ent.Field{
		column.PrimaryID(),
		// It keeps the handle from being given out again.
		column.Key("handle_hash", 64),
		field.Bool("deletes_posts").Immutable(),
		column.Time("ended_at"),
		// When the other subgraphs were last told.
		column.Time("sent_at"),
		// When to look at how far they have got. NULL once all is erased.
		column.OptionalTime("due_at"),
	}
}

// Indexes of Deletion.
func (Deletion) Indexes() []ent.Index {
	return []ent.Index{index.Fields("handle_hash").Unique(), index.Fields("due_at")}
}
