package moderation_test

import (
	"testing"
	"time"

	"madang/contract/event"
	"madang/contract/viewer"
	"madang/ent/moderationdb"
	"madang/internal/admin/archive"
	"madang/internal/ids"
	"madang/subgraphs/internal/archivetest"
	"madang/subgraphs/moderation"
)

func TestEveryColumnSurvivesImportAndExport(t *testing.T) {
	t.Parallel()
	board, now := ids.FirstAt(time.Now().Add(-time.Hour)), archive.Instant(time.Now())
	staff, member, post, first := board+1, board+2, board+3, board+4
	posts := []moderation.PostRecord{{ID: post, Shard: board, IsComment: true, Author: member, HeldVersion: 2}}
	db := moderationdb.Connect(archivetest.RoundTrip(t, archive.Database{Name: "moderation", Part: moderation.Archive, Schema: *moderationdb.Definition}, first+4,
		&moderation.ActionRecord{ID: first, Origin: first, Kind: event.Approve, Actor: staff, User: member, Posts: posts, Progress: 1},
		&moderation.ActionRecord{
			ID: first + 1, Origin: first + 1, Kind: event.Ban, Actor: staff, User: member, Reason: "Spam", Until: &now, HidesPosts: true,
			UndoneAt: &now, UndoneBy: staff, Unfinished: true,
		},
		&moderation.ActionRecord{ID: first + 2, Origin: post, Kind: event.SetRole, User: staff, Role: viewer.Moderator},
		&moderation.ActionRecord{ID: first + 3, Origin: post, Kind: event.Move, Actor: staff, User: member, Board: board},
		&moderation.ReportRecord{
			ID: first + 4, Post: post, Shard: board, IsComment: true, Author: member, Reporter: staff, Reason: "ABUSE", Note: "Rude", FiledAt: now, Closed: true,
		},
	))
	archivetest.AssertEveryColumnIsSet(t, db.Action.Query().AllX(t.Context()), "Stage", "AfterID", "Turn") // Unfinished work starts over.
	archivetest.AssertEveryColumnIsSet(t, db.Report.Query().AllX(t.Context()))
}
