// Package schema models uploads, and what uses each. Both are sharded by the upload's name.
package schema

import (
	"entgo.io/ent"
	"entgo.io/ent/schema/field"
	"entgo.io/ent/schema/index"

	"madang/ent/column"
	"madang/ent/mediadb/stored"
)

const (
	nameBytes = 64
	// placeBytes fits a letter for the kind of place, its shard key and its ID.
	placeBytes = 23
)

// Image is an upload. Its row is made before its files and deleted after them, so no file is ever without one.
type Image struct{ ent.Schema }

// Fields of Image.
func (Image) Fields() []ent.Field {
	return []ent.Field{
		column.PrimaryID(),
		column.Key("name", nameBytes),
		// Zero once the uploader's account has been deleted.
		column.ChangingID("uploader_id"),
		field.String("store").Comment("The kind of store that has its files."),
		field.JSON("files", []stored.File{}),
		field.Int("bytes").Comment("What it takes of its uploader's allowance."),
		field.Bool("ready").Default(false).Comment("False while its files are being written or erased."),
		field.Bool("lost").Default(false).Comment("A repair has found a file missing."),
		field.Bool("ever_used").Default(false),
		// NULL while it has a use.
		column.OptionalTime("unused_since"),
		// When the sweep next looks at it. NULL if there is no reason to.
		column.OptionalTime("due_at"),
	}
}

// Indexes of Image.
func (Image) Indexes() []ent.Index {
	return []ent.Index{index.Fields("name").Unique(), index.Fields("uploader_id", "id"), index.Fields("due_at")}
}

// Usage says that a post, a profile or the site shows an image. It is derived. Its ID is the other two keys joined.
type Usage struct{ ent.Schema }

// Fields of Usage.
func (Usage) Fields() []ent.Field {
	return []ent.Field{
		column.Key("id", nameBytes+placeBytes),
		column.Key("name", nameBytes),
		column.Key("place", placeBytes),
		field.Bool("earlier").Default(false).Comment("Only an earlier version of the post shows it."),
	}
}

// Indexes of Usage.
func (Usage) Indexes() []ent.Index {
	return []ent.Index{index.Fields("name", "place"), index.Fields("place")}
}
