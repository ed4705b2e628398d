package article_test

import (
	"bytes"
	"reflect"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"madang/contract/visibility"
	"madang/ent/articledb"
	"madang/internal/admin/archive"
	"madang/internal/clock"
	"madang/internal/ids"
	"madang/internal/teststores"
	"madang/internal/text/markdown"
	"madang/subgraphs/article"
)

// When a table gets a column, this fails until an archive carries that column both ways.
func TestEveryColumnSurvivesImportAndExport(t *testing.T) {
	t.Parallel()
	board := ids.FirstAt(time.Now().Add(-time.Hour))
	other, author, live, deleted := board+1, board+2, board+3, board+4
	records := []archive.Record{
		&article.BoardRecord{ID: board, Version: 2, Slug: "news", Name: "News", Description: "What happened", MaxCommentDepth: 3},
		&article.BoardRecord{ID: other, Version: 1, Slug: "staff", Name: "Staff", MaxCommentDepth: 1, Readers: visibility.Staff},
		&article.Record{
			ID: live, Board: board, Author: author, Version: 4, Changes: 1, MovedTo: other, EditedAt: new(archive.Instant(time.Now())),
			Title: "A title", Excerpt: "An excerpt", ExcerptRules: markdown.Rules, Body: "A *body*",
			Attachments: []article.AttachmentRecord{{URL: "https://example.com/a.png", Alt: new("A picture")}},
		},
		&article.Record{ID: deleted, Board: board, Author: author, Version: 2, Deleted: true},
	}
	var given bytes.Buffer
	w := archive.NewWriter(&given, deleted)
	for _, record := range records {
		require.NoError(t, w.Write(record))
	}
	_, err := w.Finish()
	require.NoError(t, err)

	sql := teststores.New(t).OpenSQL(t, "article", *articledb.Definition)
	databases := []archive.Database{{Name: "article", Part: article.Archive, Schema: *articledb.Definition, SQL: sql}}
	from, err := archive.NewReader(bytes.NewReader(given.Bytes()))
	require.NoError(t, err)
	load := archive.Import{Databases: databases, From: from, Log: teststores.Log(t), Now: clock.System}
	require.NoError(t, load.Begin(t.Context()))
	_, err = load.Load(t.Context())
	require.NoError(t, err)
	require.NoError(t, load.Complete(t.Context()))

	db := articledb.Connect(sql.Driver())
	const advice = "give the records above a value for each of these, and have the import store it"
	assert.Empty(t, fieldsNeverSet(db.Board.Query().AllX(t.Context())), advice)
	assert.Empty(t, fieldsNeverSet(db.Article.Query().AllX(t.Context())), advice)

	var exported bytes.Buffer
	_, err = archive.Export(t.Context(), databases, &exported, nil)
	require.NoError(t, err)
	_, want, _ := bytes.Cut(given.Bytes(), []byte("\n")) // The header has the time of the export.
	_, got, _ := bytes.Cut(exported.Bytes(), []byte("\n"))
	assert.Equal(t, string(want), string(got))
}

// fieldsNeverSet names the exported fields that are zero in all of the rows.
func fieldsNeverSet[Row any](rows []*Row) (names []string) {
	for field := range reflect.TypeFor[Row]().Fields() {
		isSet := false
		for _, row := range rows {
			isSet = isSet || !reflect.ValueOf(row).Elem().FieldByIndex(field.Index).IsZero()
		}
		if field.IsExported() && !isSet {
			names = append(names, field.Name)
		}
	}
	return names
}
