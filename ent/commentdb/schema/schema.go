// Package schema models comments. Everything is sharded by article.
package schema

import (
	"entgo.io/ent"
	"entgo.io/ent/schema/field"
	"entgo.io/ent/schema/index"

	"madang/ent/column"
)

// Thread is the comments' root for the article with the same ID. Every write locks this row first.
type Thread struct{ ent.Schema }

// Fields of Thread.
func (Thread) Fields() []ent.Field {
	return []ent.Field{
		column.PrimaryID(),
		column.ID("board_id"),
		field.Int("comments").Default(0).Comment("Live comments, without placeholders."),
		field.Int("version").Default(0),
		field.Int64("replies_issued").Default(0).Comment("Top-level paths handed out. It never falls, so no path is used twice."),
		field.Bool("closed").Default(false).Comment("The article was deleted."),
	}
}

// Comment is a comment or, once deleted, the placeholder above its replies.
type Comment struct{ ent.Schema }

// Fields of Comment.
func (Comment) Fields() []ent.Field {
	return []ent.Field{
		column.PrimaryID(),
		column.ID("article_id"),
		column.ID("parent_id"),
		column.Author(),
		column.Key("path", 250),
		field.Int64("replies_issued").Default(0).Comment("Paths handed out directly below this one."),
		field.Int("version").Default(1),
		field.Bool("deleted").Default(false),
		column.OptionalTime("edited_at"),
		field.Text("body"),
		field.Int("replies").Optional().Nillable().Comment("Rows in the thread directly below this one. NULL until they have been counted."),
		field.Bool("held").Default(false),
		column.Marks(),
		column.Withheld(),
		field.Bool("absent").Default(false).Comment("The thread leaves it out: neither it nor anything below it is live."),
		column.CreatedAt(),
		column.AuthorName(),
	}
}

// Indexes of Comment.
func (Comment) Indexes() []ent.Index {
	return []ent.Index{
		index.Fields("article_id", "path").Unique(),
		index.Fields("article_id", "absent", "path"),              // A thread's pages.
		index.Fields("article_id", "parent_id", "absent", "path"), // A branch.
		index.Fields("article_id", "deleted", "withheld", "id"),   // A thread's newest comment.
		index.Fields("author_id", "deleted", "id", "withheld"),    // A user's comments.
	}
}

// Revision is an earlier version of a comment.
type Revision struct{ ent.Schema }

// Fields of Revision.
func (Revision) Fields() []ent.Field {
	return []ent.Field{
		column.PrimaryID(), column.ID("article_id"), column.ID("comment_id"), field.Int("version"), column.Time("written_at"), field.Text("body"),
	}
}

// Indexes of Revision.
func (Revision) Indexes() []ent.Index {
	return []ent.Index{index.Fields("article_id", "comment_id", "version").Unique()}
}

// Tombstone stands for the removed comment with the same ID, so that a repeated delete can be told
// from the delete of a comment that never existed.
type Tombstone struct{ ent.Schema }

// Fields of Tombstone.
func (Tombstone) Fields() []ent.Field {
	return []ent.Field{column.PrimaryID(), column.ID("article_id"), column.ID("author_id")}
}

// Indexes of Tombstone.
func (Tombstone) Indexes() []ent.Index {
	return []ent.Index{index.Fields("article_id")}
}

// Block counts a run of a long thread's rows: those after the block before, up to last_path.
type Block struct{ ent.Schema }

// Fields of Block.
func (Block) Fields() []ent.Field {
	return []ent.Field{column.PrimaryID(), column.ID("article_id"), column.Key("last_path", 250), field.Int("size")}
}

// Indexes of Block.
func (Block) Indexes() []ent.Index {
	return []ent.Index{index.Fields("article_id", "last_path").Unique()}
}
