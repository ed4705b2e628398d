package main

import (
	"database/sql"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"madang/graph"
)

func openBehindItsBack(t *testing.T, folder, subgraph string) *sql.DB {
	db, err := sql.Open("sqlite", filepath.Join(folder, "madang-data", subgraph+".db")+"?_pragma=busy_timeout(30000)")
	require.NoError(t, err)
	t.Cleanup(func() { db.Close() })
	return db
}

func TestEventsFolderThatIsLostAfterAKillIsMadeGood(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	first := serve(t, folder)
	token := first.signInAsAdmin()
	articles, timelines := openBehindItsBack(t, folder, "article"), openBehindItsBack(t, folder, "timeline")
	_, err := timelines.ExecContext(t.Context(), "CREATE TRIGGER refuse BEFORE INSERT ON posts BEGIN SELECT RAISE(ABORT, 'not now'); END")
	require.NoError(t, err)
	first.post(token, "only the broker knows")
	require.Eventually(t, func() bool {
		var rows int
		return articles.QueryRowContext(t.Context(), "SELECT COUNT(*) FROM outbox").Scan(&rows) == nil && rows == 0
	}, time.Minute, 10*time.Millisecond)
	require.NoError(t, first.Process.Kill())
	require.Error(t, first.Wait())

	require.NoError(t, os.RemoveAll(filepath.Join(folder, "madang-data", "events")))
	_, err = timelines.ExecContext(t.Context(), "DROP TRIGGER refuse")
	require.NoError(t, err)
	second := serve(t, folder)
	require.Eventually(t, func() bool {
		return second.ask(token, `{ viewer { articles { nodes { body } } } }`).Get("viewer.articles.nodes.#.body").Raw == `["only the broker knows"]`
	}, 90*time.Second, 200*time.Millisecond)
}

func TestFanOutResumesAfterItsProcessIsKilled(t *testing.T) {
	t.Parallel()
	const followers = 9_999
	folder := t.TempDir()
	first := serve(t, folder)
	token := first.signInAsAdmin()
	author := graph.ParseUserID(first.ask(token, `{ viewer { id } }`).Get("viewer.id").Str)
	follows := openBehindItsBack(t, folder, "follow")
	_, err := follows.ExecContext(t.Context(), "INSERT INTO follow_counts (id, followers) VALUES (?, ?)", author, followers)
	require.NoError(t, err)
	_, err = follows.ExecContext(t.Context(), `
		WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < ?)
		INSERT INTO followers (id, user_id, follower_id, since, version) SELECT i, ?, i, i, 1 FROM n`, followers, author)
	require.NoError(t, err)
	timelines := openBehindItsBack(t, folder, "timeline")
	delivered := func() (rows int) {
		require.NoError(t, timelines.QueryRowContext(t.Context(), "SELECT COUNT(*) FROM deliveries WHERE reader_id != ?", author).Scan(&rows))
		return rows
	}

	// From its third chunk on the fan-out crawls, so that the kill is sure to land inside it.
	_, err = timelines.ExecContext(t.Context(), `
		CREATE TRIGGER crawl BEFORE INSERT ON deliveries WHEN NEW.reader_id BETWEEN 1001 AND 9999 BEGIN
			SELECT COUNT(*) FROM deliveries a, deliveries b, deliveries c WHERE a.reader_id + b.reader_id = c.reader_id + 0;
		END`)
	require.NoError(t, err)
	first.post(token, "hello")
	require.Eventually(t, func() bool { return delivered() >= 1000 }, time.Minute, 10*time.Millisecond)
	require.NoError(t, first.Process.Kill())
	require.Error(t, first.Wait())
	require.Less(t, delivered(), followers)

	_, err = timelines.ExecContext(t.Context(), "DROP TRIGGER crawl")
	require.NoError(t, err)
	serve(t, folder)
	// A row's key is its reader and its article, so this many rows is one for each follower.
	require.Eventually(t, func() bool { return delivered() == followers }, 90*time.Second, 100*time.Millisecond)
}
