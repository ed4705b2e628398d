// Package schema models likes. Everything is sharded by article.
package schema

import (
	"entgo.io/ent"
	"entgo.io/ent/schema/field"
	"entgo.io/ent/schema/index"

	"madang/ent/column"
)

// Like is one user's like of one article.
type Like struct{ ent.Schema }

// Fields of Like.
func (Like) Fields() []ent.Field {
	return []ent.Field{column.PrimaryID(), column.ID("article_id"), column.ID("user_id")}
}

// Indexes of Like.
func (Like) Indexes() []ent.Index {
	return []ent.Index{index.Fields("article_id", "user_id").Unique()}
}

// LikeCount counts the likes of the article with the same ID. Every write locks this row first.
type LikeCount struct{ ent.Schema }

// Fields of LikeCount.
func (LikeCount) Fields() []ent.Field {
	return []ent.Field{
		column.PrimaryID(),
		column.ID("board_id"),
		field.Int("likes").Default(0),
		field.Int("version").Default(0),
		field.Bool("closed").Default(false).Comment("The article was deleted."),
	}
}
