// Package column declares the kinds of column whose defaults in ent would be wrong for Madang.
package column

import (
	"fmt"

	"entgo.io/ent"
	"entgo.io/ent/dialect"
	"entgo.io/ent/dialect/entsql"
	"entgo.io/ent/schema/field"

	"madang/contract/visibility"
	"madang/internal/ids"
)

// PrimaryID is a Snowflake primary key, which the database never assigns.
func PrimaryID() ent.Field {
	return field.Int64("id").GoType(ids.ID(0)).Immutable().Annotations(entsql.Annotation{Incremental: new(false)})
}

// ID refers to another row. It is no foreign key, as that row may be on another shard or in
// another subgraph.
func ID(name string) ent.Field {
	return field.Int64(name).GoType(ids.ID(0)).Immutable()
}

// Time is an instant in UTC. MySQL's TIMESTAMP would drop fractions and end in 2038.
func Time(name string) ent.Field {
	return field.Time(name).SchemaType(datetime)
}

// OptionalTime is a Time that may be NULL.
func OptionalTime(name string) ent.Field {
	return field.Time(name).SchemaType(datetime).Optional().Nillable()
}

var datetime = map[string]string{dialect.MySQL: "datetime(6)"}

// Key is text that is compared and sorted as bytes. Even utf8mb4_bin ignores trailing spaces.
func Key(name string, maxBytes int) ent.Field {
	return field.String(name).SchemaType(map[string]string{dialect.MySQL: fmt.Sprintf("varbinary(%d)", maxBytes)})
}

// ChangingID is an ID that an update may change. Zero refers to nothing.
func ChangingID(name string) ent.Field {
	return field.Int64(name).GoType(ids.ID(0)).Default(0)
}

// Author is a post's. It is zero once that account has ended.
func Author() ent.Field { return field.Int64("author_id").GoType(ids.ID(0)) }

// CreatedAt is NULL unless the row's ID cannot hold its time, as for one that was imported from before November 2010.
func CreatedAt() ent.Field {
	return field.Time("created_at").SchemaType(datetime).Optional().Nillable().Immutable()
}

// AuthorName is for an imported post that has no account behind it, such as a guest's.
func AuthorName() ent.Field { return field.String("author_name").Default("") }

// Audience is a visibility.Audience, as its number.
func Audience(name string) ent.Field {
	return field.Int8(name).GoType(visibility.Audience(0)).Default(int8(visibility.Everyone))
}

// Marks is what a row remembers of the actions that hid it. It is NULL if none has.
func Marks() ent.Field {
	return field.JSON("marks", visibility.Marks{}).Optional()
}

// Withheld says that a row is held, or has a mark in force. It repeats those columns, for queries to select by.
func Withheld() ent.Field {
	return field.Bool("withheld").Default(false)
}
