package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"madang/internal/admin/archive"
	"madang/internal/admin/verify"
	"madang/internal/ids"
	"madang/internal/teststores"
	"madang/subgraphs/article"
)

func TestRepairKeepsItsPlaceThroughAKill(t *testing.T) {
	t.Parallel()
	const articles = 3*verify.PageSize + 100
	board := ids.FirstAt(time.Now().Add(-2 * 365 * 24 * time.Hour))
	author, newest := board, board+articles
	var records []archive.Record
	for id := board + 1; id <= newest; id++ {
		records = append(records, &article.Record{ID: id, Board: board, Author: author, Version: 1, Body: "old"})
	}
	folder := t.TempDir()
	data := filepath.Join(folder, "madang-data")
	mustRun(t, archiveOf(t, board, records), []string{"--data", data}, "import", "-")
	timeline := teststores.Stores{Folder: data}.Tables(t, "timeline")
	require.Equal(t, articles, timeline.Rows("posts"))
	awaitStatus := func(want string) {
		t.Helper()
		require.EventuallyWithT(t, func(c *assert.CollectT) {
			status, _ := operate(t, folder, "", "rebuild", "--status")
			assert.Contains(c, status, want)
		}, time.Minute, 200*time.Millisecond)
	}

	// A lost database puts all derived data in doubt. The repair of authors' lists stalls on its third page.
	require.NoError(t, os.Remove(filepath.Join(data, "hot.db")))
	timeline.Exec("DELETE FROM posts")
	execIn(t, filepath.Join(data, "timeline.db"), fmt.Sprintf(
		"CREATE TRIGGER refuse BEFORE INSERT ON posts WHEN NEW.id <= %d BEGIN SELECT RAISE(ABORT, 'not now'); END", newest-2*verify.PageSize))
	first := serve(t, folder)
	awaitStatus("timeline\trepair\tauthor's list entry\t1000 done\n")
	assert.EqualValues(t, articles, first.ask("", `{ board(slug: "general") { articleCount } }`).Get("board.articleCount").Int())
	first.kill()

	// Only a repair that started over would bring this row back.
	timeline.Exec("DELETE FROM posts WHERE id = ?", newest)
	execIn(t, filepath.Join(data, "timeline.db"), "DROP TRIGGER refuse")
	serve(t, folder)
	awaitStatus("Unfinished: 0\n")
	assert.Equal(t, articles-1, timeline.Rows("posts"))
	listed, _ := operate(t, folder, "", "verify")
	assert.Equal(t, 1, strings.Count(listed, "author's list entry"), listed)
}
