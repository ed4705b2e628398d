package notification

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"

	"entgo.io/ent/dialect"

	"madang/ent/notificationdb"
	"madang/ent/notificationdb/inbox"
	"madang/ent/notificationdb/liker"
	"madang/ent/notificationdb/notification"
	"madang/internal/admin/archive"
	"madang/internal/ids"
)

var keyPattern = regexp.MustCompile(`^[A-Za-z0-9]{16,100}$`)

// Archive is this subgraph's part of an archive. It leaves out the mail that is owed, so an import sends none.
var Archive = archive.Part{
	Records: []archive.Record{&MailRecord{}, &Record{}, &LikerRecord{}},
	Tables:  []string{inbox.Table, notification.Table, liker.Table},
	References: map[string]archive.References{
		notification.Table: {notification.FieldUserID: "user", notification.FieldActorID: "user", notification.FieldArticleID: "article"},
	},
	Export: exportRecords,
	Import: importRecords,
}

// MailRecord is what a user wants by mail, in an archive.
type MailRecord struct {
	User           ids.ID   `json:"user"`
	Kinds          []string `json:"kinds,omitempty"`
	UnsubscribeKey string   `json:"unsubscribeKey"`
}

// RecordType implements archive.Record.
func (*MailRecord) RecordType() string { return "mailedNotifications" }

// RowID implements archive.Record.
func (r *MailRecord) RowID() ids.ID { return r.User }

func (r *MailRecord) addTo(inboxes *archive.Table) error {
	if slices.ContainsFunc(r.Kinds, func(kind string) bool { return !slices.Contains(kinds, kind) }) {
		return fmt.Errorf("each of kinds must be one of %v", kinds)
	}
	if !keyPattern.MatchString(r.UnsubscribeKey) {
		return errors.New("unsubscribeKey must be 16 to 100 letters and digits")
	}
	inboxes.Add(archive.Row{
		inbox.FieldID: r.User, inbox.FieldMailedKinds: joinKinds(r.Kinds), inbox.FieldUnsubscribeKey: r.UnsubscribeKey,
		inbox.FieldDueAt: nil, inbox.FieldMailedAt: nil, inbox.FieldClosed: false,
	})
	return nil
}

func exportRecords(ctx context.Context, driver dialect.Driver, to *archive.Writer) error {
	db := notificationdb.Connect(driver)
	err := archive.Each(func(after *notificationdb.Inbox) ([]*notificationdb.Inbox, error) {
		return db.Inbox.Query().Where(inbox.IDGT(after.ID), inbox.IDLTE(to.LastID), inbox.UnsubscribeKeyNEQ("")).Order(inbox.ByID()).Limit(archive.PageSize).All(ctx)
	}, func(row *notificationdb.Inbox) error {
		return to.Write(&MailRecord{User: row.ID, Kinds: mailedKinds(row), UnsubscribeKey: row.UnsubscribeKey})
	})
	if err != nil {
		return err
	}
	err = archive.Each(func(after *Notification) ([]*Notification, error) {
		return db.Notification.Query().Where(notification.IDGT(after.ID), notification.IDLTE(to.LastID)).Order(notification.ByID()).Limit(archive.PageSize).All(ctx)
	}, func(row *Notification) error { return to.Write(recordOf(row, to.LastID)) })
	if err != nil {
		return err
	}
	return archive.Each(func(after *notificationdb.Liker) ([]*notificationdb.Liker, error) {
		return db.Liker.Query().Where(liker.IDGT(after.ID), liker.IDLTE(to.LastID)).Order(liker.ByID()).Limit(archive.PageSize).All(ctx)
	}, func(row *notificationdb.Liker) error {
		return to.Write(&LikerRecord{ID: row.ID, User: row.UserID, Notification: row.NotificationID, Actor: row.ActorID})
	})
}

func importRecords(_ context.Context, into *archive.Target) (archive.Loader, error) {
	inboxes, notifications, likers := into.Table(inbox.Table), into.Table(notification.Table), into.Table(liker.Table)
	return archive.Loader{Load: func(record archive.Record) error {
		switch r := record.(type) {
		case *MailRecord:
			return r.addTo(inboxes)
		case *Record:
			return r.addTo(notifications)
		case *LikerRecord:
			likers.Add(archive.Row{liker.FieldID: r.ID, liker.FieldUserID: r.User, liker.FieldNotificationID: r.Notification, liker.FieldActorID: r.Actor})
		}
		return nil
	}}, nil
}
