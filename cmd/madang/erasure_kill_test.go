package main

import (
	"fmt"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"madang/internal/teststores"
)

func TestErasureSurvivesAKillAndLeavesNothingInTheFolderOrAnArchive(t *testing.T) {
	t.Parallel()
	const posts, password = 30, "correct horse battery"
	stores := teststores.Stores{Folder: t.TempDir(), Namespace: "madang"}
	flags := append(storeFlags(stores), "--rate-limits=false")
	site := serve(t, t.TempDir(), flags...)
	signUp := func(handle string) string {
		return site.ask("", fmt.Sprintf(`mutation { signUp(input: {handle: %q, password: %q}) { token } }`, handle, password)).Get("signUp.token").Str
	}
	leaver, keeper := signUp("zqleaver"), signUp("zqkeeper")
	site.post(keeper, "kept without its author")
	for range posts {
		site.post(leaver, "zqtext")
	}
	articles, file := stores.Tables(t, "article"), filepath.Join(stores.Folder, "article.db")
	execIn(t, file, `CREATE TRIGGER halfway BEFORE UPDATE ON articles WHEN NEW.deleted AND (SELECT COUNT(*) FROM articles WHERE deleted) >= 20
		BEGIN SELECT RAISE(ABORT, 'halfway'); END`)
	require.True(t, teststores.FilesHold(t, stores.Folder, "zqtext"))

	const leave = `mutation { deleteAccount(password: %q, deletePosts: %t) { deletedId } }`
	site.ask(keeper, fmt.Sprintf(leave, password, false))
	site.ask(leaver, fmt.Sprintf(leave, password, true))
	require.Eventually(t, func() bool { return articles.Rows("articles WHERE deleted") == 20 }, time.Minute, 5*time.Millisecond)
	site.kill()
	execIn(t, file, "DROP TRIGGER halfway")
	site = serve(t, t.TempDir(), flags...)

	require.Eventually(t, func() bool {
		return !slices.ContainsFunc([]string{"zqtext", "zqleaver", "zqkeeper"}, func(text string) bool { return teststores.FilesHold(t, stores.Folder, text) })
	}, 3*time.Minute, 200*time.Millisecond)
	const page = `{ board(slug: "general") { articleCount articles { nodes { body author { id } } } } }`
	const left = `{"board": {"articleCount": 1, "articles": {"nodes": [{"body": "kept without its author", "author": null}]}}}`
	assert.JSONEq(t, left, site.ask("", page).Raw)
	assert.Equal(t, "No differences.\n", mustRun(t, "", flags, "verify"))

	exported := mustRun(t, "", flags, "export", "-")
	assert.NotRegexp(t, "zq(text|leaver|keeper)", exported)
	again := storeFlags(teststores.Stores{Folder: t.TempDir(), Namespace: "madang"})
	mustRun(t, exported, again, "import", "-")
	site = serve(t, t.TempDir(), again...)
	assert.JSONEq(t, left, site.ask("", page).Raw)
}
