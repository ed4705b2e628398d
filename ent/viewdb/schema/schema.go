// Package schema models the backup of view counts, sharded by article.
package schema

import (
	"entgo.io/ent"
	"entgo.io/ent/schema/field"

	"madang/ent/column"
)

// ViewCount is the last count that was written back for the article with the same ID.
type ViewCount struct{ ent.Schema }

// Fields of ViewCount.
func (ViewCount) Fields() []ent.Field {
	return []ent.Field{column.PrimaryID(), column.ID("board_id"), field.Int("views")}
}
