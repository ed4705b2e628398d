package schema

import (
	"entgo.io/ent"
	"entgo.io/ent/schema/field"
	"entgo.io/ent/schema/index"

	"madang/ent/column"
)

const maxAddress = 254

// Email is a confirmed address, under its user's ID. It is apart from User, which is cached and published.
type Email struct{ ent.Schema }

// Fields of Email.
func (Email) Fields() []ent.Field {
	return []ent.Field{
		column.PrimaryID(),
		field.String("address").Sensitive(),
		// The address in lower case.
		column.Key("address_key", maxAddress),
	}
}

// Indexes of Email.
func (Email) Indexes() []ent.Index {
	return []ent.Index{index.Fields("address_key").Unique()}
}

// Letter is a mail that is owed. Its link is made when it is sent, as a token is never stored.
type Letter struct{ ent.Schema }

// Fields of Letter.
func (Letter) Fields() []ent.Field {
	return []ent.Field{
		column.PrimaryID(),
		field.String("purpose").Immutable(),
		// Zero for a reset, which is asked for by address. That address is in lower case.
		column.ID("user_id"),
		column.Key("address", maxAddress),
		// The mail.Language of the request, or empty.
		field.String("language").Immutable(),
		// When to try next. A process that is sending it has moved this ahead, to keep others off.
		column.Time("due_at"),
	}
}

// Indexes of Letter.
func (Letter) Indexes() []ent.Index {
	return []ent.Index{index.Fields("due_at"), index.Fields("user_id"), index.Fields("address")}
}

// Link is a token that confirms an address or resets a password, once.
type Link struct{ ent.Schema }

// Fields of Link.
func (Link) Fields() []ent.Field {
	return []ent.Field{
		column.PrimaryID(),
		field.String("purpose").Immutable(),
		column.ID("user_id"),
		column.Key("token_hash", 64),
		// The address that it confirms. It is empty for a reset.
		field.String("address").Immutable().Sensitive(),
		column.Time("expires_at"),
	}
}

// Indexes of Link.
func (Link) Indexes() []ent.Index {
	return []ent.Index{index.Fields("token_hash").Unique(), index.Fields("user_id"), index.Fields("expires_at")}
}

// Allowance limits the mail to one mailbox. Its ID is a hash of the mailbox, and no Snowflake.
type Allowance struct{ ent.Schema }

// Fields of Allowance.
func (Allowance) Fields() []ent.Field {
	return []ent.Field{
		column.PrimaryID(),
		// When all of it will have come back. From then on the row means nothing.
		column.Time("full_at"),
	}
}

// Indexes of Allowance.
func (Allowance) Indexes() []ent.Index {
	return []ent.Index{index.Fields("full_at")}
}
