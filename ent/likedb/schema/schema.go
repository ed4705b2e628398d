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
	return []ent.Field{column.PrimaryID(), column.ID("article_id"), column.ID("user_id"), column.Marks(), column.Withheld()}
}

// Indexes of Like.
func (Like) Indexes() []ent.Index {
	return []ent.Index{index.Fields("article_id", "user_id").Unique(), index.Fields("user_id", "article_id")}
}

// LikeCount counts the likes of the article with the same ID. Every write locks this row first, also
// for a like of one of its comments.
type LikeCount struct{ ent.Schema }

// Fields of LikeCount.
func (LikeCount) Fields() []ent.Field {
	return []ent.Field{
		column.PrimaryID(),
		column.ID("board_id"),
		field.Int("likes").Default(0),
		field.Int("version").Default(0),
		field.Bool("closed").Default(false).Comment("The article was deleted."),
		imported(),
	}
}

// CommentLike is one user's like of one comment.
type CommentLike struct{ ent.Schema }

// Fields of CommentLike.
func (CommentLike) Fields() []ent.Field {
	return []ent.Field{column.PrimaryID(), column.ID("article_id"), column.ID("comment_id"), column.ID("user_id"), column.Marks(), column.Withheld()}
}

// Indexes of CommentLike.
func (CommentLike) Indexes() []ent.Index {
	return []ent.Index{index.Fields("article_id", "comment_id", "user_id").Unique(), index.Fields("user_id", "comment_id")}
}

// CommentLikeCount counts the likes of the comment with the same ID.
type CommentLikeCount struct{ ent.Schema }

// Fields of CommentLikeCount.
func (CommentLikeCount) Fields() []ent.Field {
	return []ent.Field{
		column.PrimaryID(),
		column.ID("article_id"),
		field.Int("likes").Default(0),
		field.Int("version").Default(0),
		field.Bool("closed").Default(false).Comment("The comment was deleted."),
		imported(),
	}
}

// Indexes of CommentLikeCount.
func (CommentLikeCount) Indexes() []ent.Index {
	return []ent.Index{index.Fields("article_id")}
}

// imported is how many of a count's likes came from another forum without their givers, and so have no rows.
func imported() ent.Field { return field.Int("imported").Default(0).Immutable() }
