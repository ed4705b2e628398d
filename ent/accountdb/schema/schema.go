// Package schema models users and their sessions. The database is not sharded.
package schema

import (
	"entgo.io/ent"
	"entgo.io/ent/schema/field"
	"entgo.io/ent/schema/index"

	"madang/ent/column"
)

// User is an account.
type User struct{ ent.Schema }

// Fields of User.
func (User) Fields() []ent.Field {
	return []ent.Field{
		column.PrimaryID(),
		field.String("handle").Immutable(),
		column.Key("handle_key", 180),
		field.String("password_hash").Sensitive(),
		field.Text("display_name"),
		field.Text("bio"),
		field.String("role"),
		field.Bool("banned").Default(false),
		field.Int("version").Default(1),
	}
}

// Indexes of User.
func (User) Indexes() []ent.Index {
	return []ent.Index{index.Fields("handle_key").Unique(), index.Fields("role")}
}

// Session is one sign-in. Only its token's hash is kept, so a copy of the table signs nobody in.
type Session struct{ ent.Schema }

// Fields of Session.
func (Session) Fields() []ent.Field {
	return []ent.Field{
		column.PrimaryID(),
		column.ID("user_id"),
		column.Key("token_hash", 64),
		column.Time("expires_at"),
	}
}

// Indexes of Session.
func (Session) Indexes() []ent.Index {
	return []ent.Index{index.Fields("token_hash").Unique(), index.Fields("user_id"), index.Fields("expires_at")}
}
