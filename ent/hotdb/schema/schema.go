// Package schema models the counts that hot lists are scored from, sharded by article.
package schema

import (
	"entgo.io/ent"
	"entgo.io/ent/schema/field"
	"entgo.io/ent/schema/index"

	"madang/ent/column"
)

// Tally is what events have said about the article with the same ID. It holds neither a score nor a
// day, so the weights and the time zone can change without a rewrite.
type Tally struct{ ent.Schema }

// Fields of Tally.
func (Tally) Fields() []ent.Field {
	return []ent.Field{
		column.PrimaryID(),
		column.ID("board_id"),
		field.Int("likes"),
		field.Int("likes_version"),
		field.Int("comments"),
		field.Int("comments_version"),
		field.Int("views").Comment("It only rises, and so is its own version."),
		field.Bool("deleted"),
		field.Int("revision").Comment("Rises with each change to this row."),
		column.ChangingID("moved_to"),
		field.Bool("withheld").Default(false).Comment("It is out of all lists, and may come back."),
		field.Int("article_revision").Default(0).Comment("The revision that moved_to and withheld are from."),
	}
}

// Indexes of Tally.
func (Tally) Indexes() []ent.Index {
	return []ent.Index{index.Fields("board_id", "id"), index.Fields("moved_to", "id")}
}
