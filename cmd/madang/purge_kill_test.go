package main

import (
	"fmt"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"madang/graph"
	"madang/internal/admin/archive"
	"madang/internal/ids"
	"madang/internal/teststores"
	"madang/subgraphs/account"
	"madang/subgraphs/article"
	"madang/subgraphs/comment"
	"madang/subgraphs/like"
)

// spammedArchive has so many articles by the spammer, and as many by the admin, which the spammer has liked and
// commented on.
func spammedArchive(t *testing.T, board, spammer, each ids.ID) string {
	const anyHash = "$argon2id$v=19$m=19456,t=2,p=1$AAAAAAAAAAAAAAAAAAAAAA$AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA"
	records := []archive.Record{&account.UserRecord{ID: spammer, Version: 1, Handle: "spammer", PasswordHash: anyHash, Role: "MEMBER"}}
	for id := board + 1; id <= board+each; id++ {
		records = append(records,
			&article.Record{ID: id, Board: board, Author: spammer, Version: 1, Body: "spam"},
			&article.Record{ID: id + each, Board: board, Author: board, Version: 1, Body: "honest"},
			&comment.ThreadRecord{Article: id + each, Board: board, RepliesIssued: 1},
			&comment.Record{ID: id, Article: id + each, Author: spammer, Path: topLevelPath(t, 0), Version: 1, Body: "spam"},
			&like.Record{ID: id, Article: id + each, Board: board, User: spammer},
		)
	}
	return archiveOf(t, board, records)
}

func TestPurgeAndItsUndoEachSurviveAKillHalfway(t *testing.T) {
	t.Parallel()
	// The work stops in the middle of its second page of comments.
	const each, halfway = 160, 120
	board := ids.FirstAt(time.Now().Add(-time.Hour))
	spammer := board + 1
	stores := teststores.Stores{Folder: t.TempDir(), Namespace: "madang"}
	flags := storeFlags(stores)
	mustRun(t, spammedArchive(t, board, spammer, each), flags, "import", "-")
	articles, comments, likes := stores.Tables(t, "article"), stores.Tables(t, "comment"), stores.Tables(t, "like")
	hidden := func() [3]int {
		return [3]int{articles.Rows("articles WHERE withheld"), comments.Rows("comments WHERE withheld"), likes.Rows("likes WHERE withheld")}
	}
	site := serve(t, t.TempDir(), flags...)
	admin := site.signInAs("writer", fixturePassword)
	isFinished := func() bool {
		return site.ask(admin, `{ moderationLog { nodes { finished } } }`).Get("moderationLog.nodes.0.finished").Bool()
	}

	killHalfway := func(mutation string, hiddenAtTheKill [3]int) (action string) {
		execIn(t, filepath.Join(stores.Folder, "comment.db"), fmt.Sprintf(
			"CREATE TRIGGER halfway BEFORE UPDATE ON comments WHEN NEW.id > %d BEGIN SELECT RAISE(ABORT, 'halfway'); END", board+halfway))
		action = site.mutate(admin, "%s { made: action { id } }", mutation)
		require.EventuallyWithT(t, func(t *assert.CollectT) { assert.Equal(t, hiddenAtTheKill, hidden()) }, time.Minute, 20*time.Millisecond)
		require.False(t, isFinished())
		site.kill()
		require.Equal(t, hiddenAtTheKill, hidden())

		execIn(t, filepath.Join(stores.Folder, "comment.db"), "DROP TRIGGER halfway")
		site = serve(t, t.TempDir(), flags...)
		require.Eventually(t, isFinished, time.Minute, 100*time.Millisecond)
		return action
	}
	comesToShow := func(listed, ofSpammer int) {
		require.EventuallyWithT(t, func(t *assert.CollectT) {
			data := site.ask("", `{
				board(slug: "general") { articleCount articles(first: 1) { nodes { likeCount commentCount } } }
				user(handle: "spammer") { articles(first: 1) { nodes { id } } comments(first: 1) { nodes { id } } } }`)
			assert.JSONEq(t, fmt.Sprintf(`{"articleCount": %d, "articles": {"nodes": [{"likeCount": %[2]d, "commentCount": %[2]d}]}}`, listed, ofSpammer), data.Get("board").Raw)
			assert.Len(t, data.Get("user.articles.nodes").Array(), ofSpammer)
			assert.Len(t, data.Get("user.comments.nodes").Array(), ofSpammer)
		}, time.Minute, 50*time.Millisecond)
		awaitBackfills(t, flags)
		assert.Equal(t, "No differences.\n", mustRun(t, "", flags, "verify"))
	}

	purge := killHalfway(fmt.Sprintf(`banUser(input: {userId: %q, hidePosts: true})`, graph.UserID(spammer)), [3]int{each, halfway, 0})
	assert.Equal(t, [3]int{each, each, each}, hidden())
	comesToShow(each, 0)

	killHalfway(fmt.Sprintf(`undoModeration(id: %q)`, purge), [3]int{0, each - halfway, each})
	assert.Zero(t, hidden())
	comesToShow(2*each, 1)
}
