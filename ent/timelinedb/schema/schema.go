// Package schema models timelines. Posts and deliveries stay empty when Cassandra holds them.
package schema

import (
	"entgo.io/ent"
	"entgo.io/ent/schema/index"

	"madang/ent/column"
)

// Post is an entry in an author's list. Its ID is the article's.
type Post struct{ ent.Schema }

// Fields of Post.
func (Post) Fields() []ent.Field {
	return []ent.Field{column.PrimaryID(), column.ID("board_id"), column.ID("author_id")}
}

// Indexes of Post.
func (Post) Indexes() []ent.Index {
	return []ent.Index{index.Fields("author_id", "id")}
}

// Delivery is an entry in a home timeline. ent has no compound keys, so its ID is the reader's and
// the article's joined as text, which keeps a timeline's rows together and in order.
type Delivery struct{ ent.Schema }

// Fields of Delivery.
func (Delivery) Fields() []ent.Field {
	return []ent.Field{
		column.Key("id", 22),
		column.ID("reader_id"),
		column.ID("article_id"),
		column.ID("board_id"),
		column.ID("author_id"),
	}
}

// Indexes of Delivery.
func (Delivery) Indexes() []ent.Index {
	return []ent.Index{index.Fields("article_id")} // For the sweep of old rows.
}

// MergedAuthor marks the user with the same ID as one whose articles are merged on read, for good.
type MergedAuthor struct{ ent.Schema }

// Fields of MergedAuthor.
func (MergedAuthor) Fields() []ent.Field { return []ent.Field{column.PrimaryID()} }
