// Package schema models users, their sessions, bans and mail, invites and the site's settings. The database is not sharded.
package schema

import (
	"entgo.io/ent"
	"entgo.io/ent/schema/field"
	"entgo.io/ent/schema/index"

	"madang/ent/accountdb/stored"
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
		// This and the three after version sum up the user's bans, so that finding a session reads none of
		// those. It stays true after banned_until has passed.
		field.Bool("banned").Default(false),
		field.Int("version").Default(1),
		column.OptionalTime("banned_until"),
		field.Text("ban_reason").Optional(),
		field.Bool("profile_hidden").Default(false),
		// The user signed up while new members were reviewed, and has had no post approved.
		field.Bool("on_probation").Default(false),
		// The mail.Language of the user's latest request that named one, or empty.
		field.String("language").Default(""),
		// The name of an upload, or empty.
		field.String("avatar").Default(""),
		column.CreatedAt(),
	}
}

// Indexes of User.
func (User) Indexes() []ent.Index {
	return []ent.Index{index.Fields("handle_key").Unique(), index.Fields("role"), index.Fields("banned")}
}

// Session is a sign-in or an API token. Only the token's hash is kept, so a copy of the table signs nobody in.
type Session struct{ ent.Schema }

// Fields of Session.
func (Session) Fields() []ent.Field {
	return []ent.Field{
		column.PrimaryID(),
		column.ID("user_id"),
		column.Key("token_hash", 64),
		column.Time("expires_at"),
		// What the user called an API token, or a sign-in's browser and system.
		field.Text("name").Optional(),
		field.Bool("api_token").Default(false),
		field.Bool("read_only").Default(false),
	}
}

// Indexes of Session.
func (Session) Indexes() []ent.Index {
	return []ent.Index{index.Fields("token_hash").Unique(), index.Fields("user_id"), index.Fields("expires_at")}
}

// Ban is one ban of a user. It stays after it has ended, so that a repeated order cannot bring it back.
type Ban struct{ ent.Schema }

// Fields of Ban.
func (Ban) Fields() []ent.Field {
	return []ent.Field{
		column.PrimaryID(),
		column.ID("user_id"),
		// Its entry in the moderation log, or zero if it is older than the log.
		column.ID("action_id"),
		field.Text("reason").Immutable(),
		column.OptionalTime("ends_at"),
		field.Bool("hides_profile").Immutable(),
		// An ID made when it was first lifted or undone, or zero.
		column.ChangingID("stopped"),
		field.Bool("undone").Default(false),
	}
}

// Indexes of Ban.
func (Ban) Indexes() []ent.Index {
	return []ent.Index{index.Fields("user_id", "action_id").Unique()}
}

// Invite lets some people sign up. Its code is kept as it is, since staff can list it.
type Invite struct{ ent.Schema }

// Fields of Invite.
func (Invite) Fields() []ent.Field {
	return []ent.Field{
		column.PrimaryID(),
		column.Key("code", 64),
		column.ID("creator_id"),
		field.Int("uses_left"),
		column.Time("expires_at"),
	}
}

// Indexes of Invite.
func (Invite) Indexes() []ent.Index {
	return []ent.Index{index.Fields("code").Unique(), index.Fields("expires_at")}
}

// Site is what admins have chosen. It has one row, or none until the first change.
type Site struct{ ent.Schema }

// Fields of Site.
func (Site) Fields() []ent.Field {
	return []ent.Field{
		column.PrimaryID(),
		// A new ID at each change, by which a process knows whether its copy is current.
		column.ChangingID("revision"),
		// These two repeat what finding a session needs of choices, which can be long.
		field.Bool("reviews_new_members").Default(false),
		field.Bool("reviews_words").Default(false),
		field.JSON("choices", stored.Choices{}),
	}
}
