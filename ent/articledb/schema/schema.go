// Package schema models boards and articles. All but the boards themselves is sharded by board.
package schema

import (
	"entgo.io/ent"
	"entgo.io/ent/schema/field"
	"entgo.io/ent/schema/index"

	"madang/ent/articledb/stored"
	"madang/ent/column"
)

// Board is a place to post in.
type Board struct{ ent.Schema }

// Fields of Board.
func (Board) Fields() []ent.Field {
	return []ent.Field{
		column.PrimaryID(),
		column.Key("slug", 40),
		field.Text("name"),
		field.Text("description"),
		field.Int("max_comment_depth"),
		field.Int("version").Default(1),
		column.Audience("readers"),
		field.Bool("staff_writes").Default(false),
		field.Bool("archived").Default(false),
		field.Int("position").Default(0),
		// The last to be pinned comes first. They are here, and not on the articles' shards, so that one lock bounds them.
		field.JSON("pins", []stored.Pin{}).Optional(),
		// A deleted board keeps its row, since the IDs of articles that were posted there name it.
		field.Bool("deleted").Default(false),
	}
}

// Indexes of Board.
func (Board) Indexes() []ent.Index {
	return []ent.Index{index.Fields("slug").Unique()}
}

// BoardCount is the number of articles that are listed on the board with the same ID.
type BoardCount struct{ ent.Schema }

// Fields of BoardCount.
func (BoardCount) Fields() []ent.Field {
	return []ent.Field{
		column.PrimaryID(),
		field.Int("articles").Default(0),
		field.Int("version").Default(0),
		// Until then the board is being deleted, and takes no article.
		column.OptionalTime("closed_until"),
	}
}

// Article is a post. A deleted one keeps its row, emptied of text, so that its revision can outrank
// any late event about it. The row never moves: board_id is the board that it was posted to.
type Article struct{ ent.Schema }

// Fields of Article.
func (Article) Fields() []ent.Field {
	return []ent.Field{
		column.PrimaryID(),
		column.ID("board_id"),
		column.Author(),
		field.Int("version").Default(1),
		field.Bool("deleted").Default(false),
		column.OptionalTime("edited_at"),
		field.Text("title"),
		field.Text("excerpt"),
		field.JSON("attachments", []stored.Attachment{}).Optional(),
		field.Text("body"),
		// The markdown.Rules that made the excerpt, or 0 if unknown.
		field.Int("excerpt_rules").Default(0),
		// Changes that were no edits. With the version, they add up to the revision.
		field.Int("changes").Default(0),
		// The board that it is on now, or 0 while that is board_id.
		column.ChangingID("moved_to"),
		// Whether board_id's list leaves it out for another reason than a delete. It is here for the index.
		field.Bool("unlisted").Default(false),
		field.Bool("locked").Default(false),
		field.Bool("held").Default(false),
		column.Marks(),
		column.Withheld(),
		// The name of the first upload that the body shows, so that a list's thumbnails need no bodies.
		field.String("body_image").Default(""),
		column.CreatedAt(),
		column.AuthorName(),
	}
}

// Indexes of Article.
func (Article) Indexes() []ent.Index {
	return []ent.Index{
		index.Fields("board_id", "deleted", "unlisted", "id"), // It covers a board's list, so paging skips entries and not rows.
		index.Fields("author_id", "deleted", "id"),
	}
}

// Revision is an earlier version of an article.
type Revision struct{ ent.Schema }

// Fields of Revision.
func (Revision) Fields() []ent.Field {
	return []ent.Field{
		column.PrimaryID(),
		column.ID("board_id"),
		column.ID("article_id"),
		field.Int("version"),
		column.Time("written_at"),
		field.Text("title"),
		field.Text("body"),
	}
}

// Indexes of Revision.
func (Revision) Indexes() []ent.Index {
	return []ent.Index{index.Fields("board_id", "article_id", "version").Unique()}
}

// Arrival lists an article on a board that it was moved to. It is on that board's shard, beside the count
// and the spans that include it.
type Arrival struct{ ent.Schema }

// Fields of Arrival.
func (Arrival) Fields() []ent.Field {
	return []ent.Field{column.PrimaryID(), column.ID("board_id"), column.ID("article_id"), column.ID("posted_to")}
}

// Indexes of Arrival.
func (Arrival) Indexes() []ent.Index {
	return []ent.Index{index.Fields("board_id", "article_id").Unique(), index.Fields("article_id")}
}

// Listing is the place, in the site's lists and in those by activity, of the article with the same ID. It is
// derived, and on the article's shard.
type Listing struct{ ent.Schema }

// Fields of Listing.
func (Listing) Fields() []ent.Field {
	return []ent.Field{
		column.PrimaryID(),
		column.ID("board_id"),
		// The board that lists the article, and its readers. They are 0 and Nobody if none does.
		column.ChangingID("listed_on"),
		column.Audience("readers"),
		// The ID of its newest live comment, or its own if that is newer.
		column.ChangingID("active"),
	}
}

// Indexes of Listing.
func (Listing) Indexes() []ent.Index {
	return []ent.Index{index.Fields("readers", "id"), index.Fields("readers", "active", "id"), index.Fields("listed_on", "active", "id")}
}

// Span counts a board's listed articles whose IDs start with the same bits. Its ID is its other keys
// as text, since ent needs a single one.
type Span struct{ ent.Schema }

// Fields of Span.
func (Span) Fields() []ent.Field {
	return []ent.Field{
		column.Key("id", 48),
		column.ID("board_id"),
		field.Int("shift").Immutable(),
		field.Int64("prefix").Immutable(),
		field.Int("articles"),
	}
}

// Indexes of Span.
func (Span) Indexes() []ent.Index {
	return []ent.Index{index.Fields("board_id", "shift", "prefix")}
}

// OldAddress is where an article was on the forum that it came from. Like the boards, these are on one shard.
type OldAddress struct{ ent.Schema }

// Fields of OldAddress.
func (OldAddress) Fields() []ent.Field {
	return []ent.Field{
		column.PrimaryID(),
		column.Key("address", 1000),
		// The names in the address's query. A site has few such sets, and a lookup tries each.
		column.Key("parameters", 200),
		column.ID("article_id"),
		column.ID("board_id"),
	}
}

// Indexes of OldAddress.
func (OldAddress) Indexes() []ent.Index {
	return []ent.Index{index.Fields("parameters", "address").Unique()}
}
