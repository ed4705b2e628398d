package notification_test

import (
	"testing"
	"time"

	"madang/contract/event"
	"madang/ent/notificationdb"
	"madang/internal/admin/archive"
	"madang/internal/ids"
	"madang/subgraphs/internal/archivetest"
	"madang/subgraphs/notification"
)

func TestEveryColumnSurvivesImportAndExport(t *testing.T) {
	t.Parallel()
	board := ids.FirstAt(time.Now().Add(-time.Hour))
	ana, bo, article, comment, first := board+1, board+2, board+3, board+4, board+5
	database := archive.Database{Name: "notification", Part: notification.Archive, Schema: *notificationdb.Definition}
	db := notificationdb.Connect(archivetest.RoundTrip(t, database, first+3,
		&notification.MailRecord{User: ana, Kinds: []string{"REPLY", "LIKE"}, UnsubscribeKey: "ABCDEFGHIJKLMNOP"},
		&notification.Record{ID: first, User: ana, Kind: "FOLLOW", Actor: bo, Read: true},
		&notification.Record{
			ID: first + 1, User: ana, Kind: "MODERATION", Article: article, Board: board, Comment: comment, Action: first, ActionKind: event.Hide, Reason: "Rude",
		},
		&notification.Record{ID: first + 2, User: ana, Kind: "LIKE", Actor: bo, Likers: 1, LastLike: first + 3, Article: article, Board: board},
		&notification.LikerRecord{ID: first + 3, User: ana, Notification: first + 2, Actor: bo},
	))
	// An import owes no mail, and account tells again of each ended account.
	archivetest.AssertEveryColumnIsSet(t, db.Inbox.Query().AllX(t.Context()), "DueAt", "MailedAt", "Closed")
	archivetest.AssertEveryColumnIsSet(t, db.Notification.Query().AllX(t.Context()), "OwesMail")
	archivetest.AssertEveryColumnIsSet(t, db.Liker.Query().AllX(t.Context()))
}
