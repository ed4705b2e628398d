// Package schema models notifications. All of a user's rows are on that user's shard.
package schema

import (
	"entgo.io/ent"
	"entgo.io/ent/schema/field"
	"entgo.io/ent/schema/index"

	"madang/ent/column"
)

// subjectBytes fits a letter and three IDs.
const subjectBytes = 34

// Inbox belongs to the user with the same ID. Whoever adds to that user's notifications locks this row first.
type Inbox struct{ ent.Schema }

// Fields of Inbox.
func (Inbox) Fields() []ent.Field {
	return []ent.Field{
		column.PrimaryID(),
		field.String("mailed_kinds").Default("").Comment("The kinds that the user wants by mail, between spaces."),
		field.String("unsubscribe_key").Default("").Comment("Whoever has it can stop the mail, and do nothing else."),
		// When a mail is to be sent. NULL while none is owed.
		column.OptionalTime("due_at"),
		column.OptionalTime("mailed_at"),
		field.Bool("closed").Default(false).Comment("The account has ended."),
	}
}

// Indexes of Inbox.
func (Inbox) Indexes() []ent.Index {
	return []ent.Index{index.Fields("due_at")}
}

// Notification holds nothing that a post says, and stays while the post is out of sight.
type Notification struct{ ent.Schema }

// Fields of Notification.
func (Notification) Fields() []ent.Field {
	return []ent.Field{
		column.PrimaryID(),
		column.ID("user_id"),
		// A user has one notification for each subject, however often its event comes.
		column.Key("subject", subjectBytes),
		// An ID from when it last had news. It orders the list, and a new like moves it up.
		column.ChangingID("position"),
		column.Key("kind", 16),
		column.ChangingID("actor_id"),
		field.Int("actor_count"),
		// The article and its shard key, or zero without a post. The post is the comment, unless that is zero.
		column.ID("article_id"),
		column.ID("board_id"),
		column.ID("comment_id"),
		// The action of staff, its kind and its reason.
		column.ID("action_id"),
		field.String("action_kind"),
		field.Text("reason"),
		field.Bool("seen").Default(false),
		field.Bool("owes_mail").Default(false),
	}
}

// Indexes of Notification.
func (Notification) Indexes() []ent.Index {
	return []ent.Index{
		index.Fields("user_id", "subject").Unique(),
		index.Fields("user_id", "position"),
		index.Fields("user_id", "seen", "position"),
		index.Fields("article_id", "comment_id"),
		index.Fields("actor_id"),
		index.Fields("position"),
	}
}

// Liker is someone whom a notification of likes counts. It stays after an unlike, so liking again is no news.
type Liker struct{ ent.Schema }

// Fields of Liker.
func (Liker) Fields() []ent.Field {
	return []ent.Field{column.PrimaryID(), column.ID("user_id"), column.ID("notification_id"), column.ID("actor_id")}
}

// Indexes of Liker.
func (Liker) Indexes() []ent.Index {
	return []ent.Index{index.Fields("actor_id", "notification_id").Unique(), index.Fields("notification_id", "id")}
}

// Beginning is one row, which says when the subgraph first ran on this database. An import empties it.
type Beginning struct{ ent.Schema }

// Fields of Beginning.
func (Beginning) Fields() []ent.Field {
	return []ent.Field{column.PrimaryID(), column.Time("began_at")}
}
