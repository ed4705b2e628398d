package article_test

import (
	"testing"
	"time"

	"madang/contract/upload"
	"madang/contract/visibility"
	"madang/ent/articledb"
	"madang/internal/admin/archive"
	"madang/internal/ids"
	"madang/internal/text/markdown"
	"madang/subgraphs/article"
	"madang/subgraphs/internal/archivetest"
)

// When a table gets a column, this fails until an archive carries that column both ways.
func TestEveryColumnSurvivesImportAndExport(t *testing.T) {
	t.Parallel()
	board, now := ids.FirstAt(time.Now().Add(-time.Hour)), archive.Instant(time.Now())
	other, gone, author, action, kept, deleted, last := board+1, board+2, board+3, board+4, board+5, board+6, board+7
	db := articledb.Connect(archivetest.RoundTrip(t, archive.Database{Name: "article", Part: article.Archive, Schema: *articledb.Definition}, last,
		&article.BoardRecord{ID: board, Version: 2, Slug: "news", Name: "News", Description: "What happened", MaxCommentDepth: 3},
		&article.BoardRecord{
			ID: other, Version: 1, Slug: "staff", Name: "Staff", MaxCommentDepth: 1, Readers: visibility.Staff,
			StaffWrites: true, Archived: true, Position: -2, Pins: []article.PinRecord{{ID: kept, Board: board}},
		},
		&article.BoardRecord{ID: gone, Version: 2, MaxCommentDepth: 1, Deleted: true},
		&article.Record{
			ID: kept, Board: board, Author: author, Version: 4, Changes: 1, MovedTo: other, EditedAt: &now,
			Locked: true, Held: true, Marks: visibility.Marks{{Action: action}, {Action: last, Undone: true}},
			Title: "A title", Excerpt: "An excerpt", ExcerptRules: markdown.Rules, Body: "A *body* ![](" + upload.New(author, 4, 3, "image/png").URL(upload.Full) + ")",
			Attachments: []article.AttachmentRecord{{URL: "https://example.com/a.png", Alt: new("A picture")}},
		},
		&article.Record{ID: deleted, Board: board, Author: author, Version: 2, Deleted: true},
		&article.Record{
			ID: last, Board: board, Version: 1, CreatedAt: new(archive.EarliestTime), AuthorName: "A guest", Excerpt: "Old", ExcerptRules: markdown.Rules, Body: "Old",
		},
		&article.OldAddressRecord{ID: action, Article: last, Board: board, Address: "/view.php?a=1&b=2"},
		&article.RevisionRecord{ID: last, Article: kept, Board: board, Version: 3, WrittenAt: now, Title: "A draft", Body: "Its body"},
	))
	archivetest.AssertEveryColumnIsSet(t, db.Board.Query().AllX(t.Context()))
	archivetest.AssertEveryColumnIsSet(t, db.Article.Query().AllX(t.Context()))
	archivetest.AssertEveryColumnIsSet(t, db.OldAddress.Query().AllX(t.Context()))
	archivetest.AssertEveryColumnIsSet(t, db.Revision.Query().AllX(t.Context()))
}
