package main

import (
	"archive/zip"
	"os"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"madang/internal/teststores"
)

const (
	fixturePassword = "fixture password"
	fixtureArticle  = "a_2XpUVYq4oq02XpUVYiyqaP"
)

func fixtureArchive(t *testing.T) string {
	archive, err := os.ReadFile("testdata/archive-1.jsonl")
	require.NoError(t, err)
	return string(archive)
}

// checkFixture asks for nothing that ages, such as old sessions, hot lists and home timelines.
func checkFixture(t *testing.T, site *server) {
	admin := site.signInAs("admin", fixturePassword)
	assert.JSONEq(t, `{
		"board": {"name": "이사", "description": "Boxes", "maxCommentDepth": 3, "articleCount": 1, "articles": {"nodes": [{"id": "`+fixtureArticle+`"}]}},
		"spammer": {"handle": "Spammer", "banned": true, "followerCount": 0},
		"article": {
			"title": "Kept", "body": "  **edited** <b>\"마당\"</b> 🙂\\ \r\n\u2028", "version": 2, "attachments": [{"url": "https://example.com/a.png", "alt": "A & B"}],
			"likeCount": 1, "viewerHasLiked": true, "viewCount": 1, "commentCount": 3,
			"author": {"displayName": "Minji", "bio": "Here from the start", "viewerFollows": true, "articles": {"nodes": [{"title": "Kept"}]}},
			"comments": {"nodes": [{"depth": 1, "body": "stays"}, {"depth": 1, "body": null}, {"depth": 2, "body": "edited reply"}, {"depth": 3, "body": "deepest"}]}
		}}`, site.ask(admin, `{
		board(slug: "moved") { name description maxCommentDepth articleCount articles { nodes { id } } }
		spammer: user(handle: "spammer") { handle banned followerCount }
		article(id: "`+fixtureArticle+`") {
			title body version attachments { url alt } likeCount viewerHasLiked viewCount commentCount
			author { displayName bio viewerFollows articles { nodes { title } } } comments { nodes { depth body } }
		} }`).Raw)
	// In the data folder, this follow has yet to reach the followed side.
	require.EventuallyWithT(t, func(t *assert.CollectT) {
		assert.JSONEq(t, `{"role": "ADMIN", "followerCount": 1, "followers": {"nodes": [{"handle": "민지"}]}}`,
			site.ask(admin, `{ viewer { role followerCount followers { nodes { handle } } } }`).Get("viewer").Raw)
	}, time.Minute, 50*time.Millisecond)
	checkFixtureIsInTheNewLists(t, site)
	site.reply(site.signInAs("민지", fixturePassword), fixtureArticle, "", "still open")
	site.stop()
}

// checkFixtureIsInTheNewLists waits, because a data folder gets these by backfill.
func checkFixtureIsInTheNewLists(t *testing.T, site *server) {
	const kept = `{"nodes": [{"title": "Kept"}]}`
	require.EventuallyWithT(t, func(t *assert.CollectT) {
		assert.JSONEq(t, `{
			"newest": `+kept+`, "active": `+kept+`, "board": {"articles": `+kept+`},
			"admin": {"comments": {"nodes": [{"body": "edited reply"}, {"body": "stays"}]}},
			"minji": {"comments": {"nodes": [{"body": "deepest"}]}},
			"article": {
				"comments": {"nodes": [{"replyCount": 0}, {"replyCount": 1}, {"replyCount": 1}, {"replyCount": 0}]},
				"topComments": {"nodes": [{"body": "stays", "replies": {"nodes": []}}, {"body": null, "replies": {"nodes": [{"body": "edited reply"}]}}]}
			}}`, site.ask("", `{
			newest: latestArticles { nodes { title } }
			active: latestArticles(order: ACTIVE) { nodes { title } }
			board(slug: "moved") { articles(order: ACTIVE) { nodes { title } } }
			admin: user(handle: "admin") { comments { nodes { body } } }
			minji: user(handle: "민지") { comments { nodes { body } } }
			article(id: "`+fixtureArticle+`") { comments { nodes { replyCount } } topComments { nodes { body replies { nodes { body } } } } }
		}`).Raw)
	}, time.Minute, 50*time.Millisecond)
}

func TestDataFolderOfTheFirstReleaseOpens(t *testing.T) {
	t.Parallel()
	zipped, err := zip.OpenReader("testdata/data-1.zip")
	require.NoError(t, err)
	defer zipped.Close()
	folder := t.TempDir()
	require.NoError(t, os.CopyFS(folder, zipped))
	checkFixture(t, serve(t, folder))
}

func TestArchiveOfTheFirstReleaseImports(t *testing.T) {
	t.Parallel()
	flags := storeFlags(teststores.New(t))
	mustRun(t, fixtureArchive(t), flags, "import", "-")
	checkFixture(t, serve(t, t.TempDir(), flags...))
}
