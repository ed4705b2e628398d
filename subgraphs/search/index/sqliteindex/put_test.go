package sqliteindex_test

import (
	"database/sql"
	"fmt"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"madang/contract/visibility"
	"madang/subgraphs/search/index"
	"madang/subgraphs/search/index/indextest"
	"madang/subgraphs/search/index/sqliteindex"
)

func TestInterruptedDeleteOfALongThreadKeepsWhatItHasDone(t *testing.T) {
	folder := t.TempDir()
	engine := open(t, folder, 1)
	site := indextest.NewSite(t, engine)
	article := site.Article("", "snow")
	var comments []index.Document
	for range 510 {
		comments = append(comments, site.Comment(article, "snow"))
	}
	site.Put(article)
	site.Put(comments...)
	last := comments[len(comments)-1]
	left := func() int {
		entries, err := engine.Entries(t.Context(), indextest.Posts(comments...))
		require.NoError(t, err)
		return len(entries)
	}

	// The trigger stands for a deadline that passes near the end.
	db, err := sql.Open("sqlite", filepath.Join(folder, sqliteindex.File))
	require.NoError(t, err)
	defer db.Close()
	_, err = db.ExecContext(t.Context(), fmt.Sprintf(
		`CREATE TRIGGER late BEFORE DELETE ON posts WHEN old.id = %d BEGIN SELECT raise(ABORT, 'too late'); END`, last.Post.ID))
	require.NoError(t, err)
	gone := index.Removal(article.Post, 2, visibility.Deleted)
	require.ErrorContains(t, engine.Put(t.Context(), []index.Document{gone}), "too late")
	assert.Empty(t, site.Find("snow"))
	assert.Equal(t, 10, left())

	_, err = db.ExecContext(t.Context(), `DROP TRIGGER late`)
	require.NoError(t, err)
	site.Put(index.Removal(last.Post, 0, visibility.Deleted))
	assert.Equal(t, 9, left(), "a repair drops one that was left")
	site.Put(gone)
	assert.Zero(t, left())
}

func TestPostsThatComeOneByOneLeaveFewSegments(t *testing.T) {
	folder := t.TempDir()
	site := indextest.NewSite(t, open(t, folder, 1))
	for range 31 {
		site.Put(site.Article("", "snow"))
	}
	db, err := sql.Open("sqlite", filepath.Join(folder, sqliteindex.File))
	require.NoError(t, err)
	defer db.Close()
	var segments int
	require.NoError(t, db.QueryRowContext(t.Context(), `SELECT count(DISTINCT segid) FROM texts_idx`).Scan(&segments))
	assert.LessOrEqual(t, segments, 5)
	assert.Len(t, site.Find("snow"), 31)
}
