package comment_test

import (
	"testing"
	"time"

	"madang/contract/visibility"
	"madang/ent/commentdb"
	"madang/internal/admin/archive"
	"madang/internal/ids"
	"madang/subgraphs/comment"
	"madang/subgraphs/internal/archivetest"
)

func TestEveryColumnSurvivesImportAndExport(t *testing.T) {
	t.Parallel()
	board, now := ids.FirstAt(time.Now().Add(-time.Hour)), archive.Instant(time.Now())
	article, author, action, removed, parent, reply, last := board+1, board+2, board+3, board+4, board+5, board+6, board+7
	db := commentdb.Connect(archivetest.RoundTrip(t, archive.Database{Name: "comment", Part: comment.Archive, Schema: *commentdb.Definition}, last,
		&comment.TombstoneRecord{ID: removed, Article: article, Author: author},
		&comment.ThreadRecord{Article: article, Board: board, RepliesIssued: 2},
		&comment.Record{ID: parent, Article: article, Author: author, Path: "00000", RepliesIssued: 1, Version: 2, Deleted: true},
		&comment.Record{
			ID: reply, Article: article, Author: author, Path: "0000000000", Version: 2, EditedAt: &now, Body: "A *body*",
			Held: true, Marks: visibility.Marks{{Action: action}, {Action: last, Undone: true}},
		},
		&comment.Record{ID: last, Article: article, Path: "00001", Version: 1, Body: "Old", CreatedAt: new(archive.EarliestTime), AuthorName: "A guest"},
		&comment.RevisionRecord{ID: last, Article: article, Comment: reply, Version: 1, WrittenAt: now, Body: "A draft"},
	))
	archivetest.AssertEveryColumnIsSet(t, db.Comment.Query().AllX(t.Context()), "Absent") // The end of an import derives it.
	archivetest.AssertEveryColumnIsSet(t, db.Revision.Query().AllX(t.Context()))
	archivetest.AssertEveryColumnIsSet(t, db.Tombstone.Query().AllX(t.Context()))
}
