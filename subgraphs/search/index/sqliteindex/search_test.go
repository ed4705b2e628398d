package sqliteindex_test

import (
	"context"
	"database/sql"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"madang/subgraphs/search/index"
	"madang/subgraphs/search/index/indextest"
)

func TestSlowSearchEndsAtItsDeadline(t *testing.T) {
	engine := open(t, t.TempDir(), 1)
	site := indextest.NewSite(t, engine)
	// Each of these posts nearly has the phrase, at every position.
	long := site.Article("", strings.Repeat(strings.Repeat("눈", 199)+" ", 20))
	var documents []index.Document
	for range 30 {
		document := site.Article("", "")
		document.Body = long.Body
		documents = append(documents, document)
	}
	phrase := strings.Repeat("눈", 200)
	site.Put(append(documents, site.Article("", phrase))...)

	ctx, cancel := context.WithTimeout(t.Context(), time.Millisecond)
	defer cancel()
	_, err := engine.Search(ctx, site.Request(phrase))
	require.ErrorIs(t, err, context.DeadlineExceeded)
	assert.Len(t, site.Find("눈"), len(documents)+1, "the next search works")
}

func TestOtherDatabasesDoNotGetTheExtension(t *testing.T) {
	open(t, t.TempDir(), 1)
	for _, source := range []string{filepath.Join(t.TempDir(), "other.db"), ":memory:"} {
		db, err := sql.Open("sqlite", source)
		require.NoError(t, err)
		_, err = db.ExecContext(t.Context(), `SELECT occurrences(1)`)
		assert.ErrorContains(t, err, "no such function")
		require.NoError(t, db.Close())
	}
}
