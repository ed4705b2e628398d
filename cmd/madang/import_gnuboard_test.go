package main

import (
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/go-sql-driver/mysql"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"madang/cmd/madang/forum/forumtest"
	"madang/internal/imagetest"
	"madang/internal/teststores"
)

// exportGnuboard fills a database on the test's MySQL, and runs the recipe on it.
func exportGnuboard(t *testing.T) (folder string) {
	stores, programs := teststores.New(t), os.Getenv("MADANG_TEST_MYSQL_PROGRAMS")
	if stores.MySQL == "" || stores.Lot != "" || programs == "" {
		t.Skip("it needs MySQL and its client, as scripts/servers has them")
	}
	config, err := mysql.ParseDSN(stores.MySQL)
	require.NoError(t, err)
	host, port, err := net.SplitHostPort(config.Addr)
	require.NoError(t, err)
	run := func(program string, args ...string) {
		cmd := exec.CommandContext(t.Context(), program, args...)
		cmd.Env = []string{"PATH=" + programs + string(os.PathListSeparator) + os.Getenv("PATH")}
		output, err := cmd.CombinedOutput()
		require.NoError(t, err, "%s", output)
	}
	folder, database := t.TempDir(), stores.Namespace+"_gnuboard"
	connection := []string{"--no-defaults", "--host", host, "--port", port, "--user", config.User}
	tables, err := os.ReadFile("testdata/gnuboard5.sql")
	require.NoError(t, err)
	run(filepath.Join(programs, "mysql"), append(connection, "--execute", "CREATE DATABASE "+database+"; USE "+database+";\n"+string(tables))...)
	run("../../deploy/gnuboard5/to-csv", append(append([]string{folder}, connection...), database)...)
	return folder
}

func TestGnuboardRecipeMovesASiteAndKeepsItsSecrets(t *testing.T) {
	t.Parallel()
	folder, root := exportGnuboard(t), forumtest.Files{"data/file/free/ab12_photo.jpg": string(imagetest.Photo(40, 30))}.Write(t)
	flags := []string{"--data", t.TempDir(), "--time-zone", "Asia/Seoul"}
	report := mustRun(t, "", flags, "import", "--from", "csv", folder, "--backslashes", "escapes", "--files", root)
	assert.Regexp(t, `^Users +4\nBoards +6\nArticles +5\nComments +6\nLikes +3\nFollows +0\nImages +1\n`, report)
	assert.NotContains(t, mustRun(t, "", flags, "export", "-"), "실명")

	site := serve(t, t.TempDir(), flags...)
	first, photo := site.idAt("", "/bbs/board.php?bo_table=free&wr_id=1"), site.idAt("", "/free/10")
	assert.JSONEq(t, `{
		"boards": {"nodes": [{"slug": "free", "pinnedArticles": [{"title": "첫 글"}]}]},
		"latestArticles": {"nodes": [{"title": "[일상] 사진", "authorName": null}, {"title": "Re: 첫 글", "authorName": "손님"}, {"title": "첫 글", "authorName": null}]},
		"reply": {"bodyHtml": "<p><strong>굵게</strong><br>\n다음 줄</p>\n"},
		"article": {
			"bodyHtml": "<p>&quot;따옴표&quot;, *별* &lt;b&gt;<br>\nC:\\new\t끝</p>\n", "createdAt": "2009-03-01T00:00:00.000Z", "viewCount": 31, "likeCount": 3,
			"author": {"handle": "minji", "displayName": "민지"},
			"comments": {"nodes": [
				{"depth": 1, "body": "댓글", "authorName": null}, {"depth": 2, "body": "답글", "authorName": "지나가다"},
				{"depth": 3, "body": "답글의 답글", "authorName": null}, {"depth": 2, "body": "둘째 답글", "authorName": "떠난이"}]}}
	}`, site.ask("", `{
		boards(first: 10) { nodes { slug pinnedArticles { title } } } latestArticles { nodes { title authorName } }
		reply: importedArticle(oldUrl: "/free/7") { bodyHtml }
		article(id: "`+first+`") { bodyHtml createdAt viewCount likeCount author { handle displayName } comments { nodes { depth body authorName } } }
	}`).Raw)
	assert.Regexp(t, `(?s)^<p>a &lt; b<br>\n사진</p>.*<img src="/media/.*첨부: 회의록.zip.*<a href="https://example.com/\?a=1&amp;b=2"`,
		site.ask("", `{ article(id: "`+photo+`") { bodyHtml } }`).Get("article.bodyHtml").Str)
	site.assertAnswers(http.StatusMovedPermanently, "/a/"+first, "/bbs/board.php?wr_id=1&bo_table=free&page=2", "/free/1")
	site.assertAnswers(http.StatusNotFound, "", "/free/8", "/inner_room/1")

	const seen = `{ boards { nodes { slug } } secret: importedArticle(oldUrl: "/free/8") { body commentCount } }`
	assert.JSONEq(t, `{"boards": {"nodes": [{"slug": "free"}, {"slug": "inner-room"}, {"slug": "paid"}]}, "secret": {"body": "비밀 본문", "commentCount": 1}}`,
		site.ask(site.signInAs("minji", "비밀 password"), seen).Raw)
	assert.Equal(t, "null", site.ask(site.signInAs("jun", "비밀 password"), seen).Get("secret").Raw)
	assert.JSONEq(t, `{"viewer": {"role": "ADMIN"}, "jun": {"banned": true}, "leaver": null, "pending": null, "article": {"viewerHasLiked": true}}`,
		site.ask(site.signInAs("admin_2", "비밀 password"), `{
			viewer { role } jun: user(handle: "jun") { banned } leaver: user(handle: "leaver") { id } pending: user(handle: "pending") { id }
			article(id: "`+first+`") { viewerHasLiked }
		}`).Raw)
}
