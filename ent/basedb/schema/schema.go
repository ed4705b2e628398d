// Package schema models the tables that the mechanisms keep inside each subgraph's database.
package schema

import (
	"entgo.io/ent"
	"entgo.io/ent/dialect/entsql"
	"entgo.io/ent/schema"
	"entgo.io/ent/schema/field"
	"entgo.io/ent/schema/index"

	"madang/ent/column"
)

// Outbox is an event that was committed, and that the broker may not have yet.
type Outbox struct{ ent.Schema }

// Annotations of Outbox.
func (Outbox) Annotations() []schema.Annotation {
	return []schema.Annotation{entsql.Table("outbox")}
}

// Fields of Outbox.
func (Outbox) Fields() []ent.Field {
	return []ent.Field{
		column.PrimaryID(),
		column.ID("shard_key"),
		field.Int("lane"),
		field.String("topic"),
		field.Bytes("payload").MaxLen(1 << 20),
		column.Time("created_at"),
		field.String("trace").Default(""),
	}
}

// Instance is a running process. Its ID is the Snowflake node number that it leases.
type Instance struct{ ent.Schema }

// Fields of Instance.
func (Instance) Fields() []ent.Field {
	return []ent.Field{
		field.Int64("id").Annotations(entsql.Annotation{Incremental: new(false)}),
		field.String("holder"),
		column.Time("pinged_at"),
		column.Time("reserved_until"),
	}
}

// Receipt remembers what a request with an idempotency key created. Its ID is that thing's ID.
type Receipt struct{ ent.Schema }

// Fields of Receipt.
func (Receipt) Fields() []ent.Field {
	return []ent.Field{
		column.PrimaryID(),
		column.ID("shard_key"),
		column.Key("key_hash", 64),
		column.Key("content_hash", 64),
	}
}

// Indexes of Receipt.
func (Receipt) Indexes() []ent.Index {
	return []ent.Index{index.Fields("shard_key", "key_hash").Unique()}
}
