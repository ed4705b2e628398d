package main

import (
	"fmt"
	"io"
	"net/http"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"madang/cmd/madang/forum/forumtest"
	"madang/internal/apitest"
	"madang/internal/imagetest"
	"madang/internal/teststores"
)

// oldHash is the bcrypt hash of oldPassword.
const oldPassword, oldHash = "old password", "$2y$05$abcdefghijklmnopqrstuuVMJuoYvK8M0I1b5rQJi2HZUjQt/fvgC"

var oldForum = forumtest.Files{
	"users.csv": "id,handle,email,password_hash,created_at,banned\n" +
		"1,minji,minji@example.com," + oldHash + ",2003-05-06 07:08:09,\n2,jun,," + oldHash + ",2012-01-01,\n3,spammer,,,2013-01-01,Y\n",
	"boards.csv": "id,name,readers\n1,Free,\n2,Inner,members\n",
	"articles.csv": "id,board_id,author_id,author_name,title,body,format,created_at,views,likes,pinned,hidden,old_url\n" +
		`1,1,1,,첫눈,"<p>첫눈이 <b>왔다</b><img src=""/data/snow.jpg""></p>",html,2004-12-01 09:00:00,70,5,1,,/bbs/board.php?bo_table=free&wr_id=1` + "\n" +
		"2,1,,<손님>,Older,*typed*,text,1999-01-01T00:00:00Z,,,,,/?p=2\n" +
		"3,1,1,,Secret,첫눈 ![](/data/secret.jpg),,2020-01-01,,,,1,/bbs/board.php?bo_table=free&wr_id=3\n" +
		"4,2,2,,Inside,for members,,2021-01-01,,,,,/inner/4\n",
	"comments.csv": "id,article_id,parent_id,author_id,author_name,body,created_at,likes,hidden\n" +
		"1,1,0,2,,whispered,2004-12-02,,1\n2,1,1,,A guest,answered,2004-12-03,2,\n3,2,,1,,late,2022-01-01,,\n",
	"likes.csv":       "user_id,article_id,comment_id\n2,1,\n2,,2\n2,,3\n",
	"follows.csv":     "follower_id,followed_id\n2,1\n",
	"data/snow.jpg":   string(imagetest.Photo(40, 30)),
	"data/secret.jpg": string(imagetest.Photo(40, 30)),
}

// fetch asks as a guest, and follows no redirect.
func (s *server) fetch(path string) (status int, location, body string) {
	request, err := http.NewRequestWithContext(s.t.Context(), http.MethodGet, strings.TrimSuffix(s.url, "/graphql")+path, nil)
	require.NoError(s.t, err)
	response, err := http.DefaultTransport.RoundTrip(request)
	require.NoError(s.t, err)
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	require.NoError(s.t, err)
	return response.StatusCode, response.Header.Get("Location"), string(text)
}

func (s *server) idAt(token, oldURL string) string {
	return s.ask(token, fmt.Sprintf(`{ importedArticle(oldUrl: %q) { id } }`, oldURL)).Get("importedArticle.id").Str
}

func (s *server) assertAnswers(status int, location string, paths ...string) {
	for _, path := range paths {
		gotStatus, gotLocation, _ := s.fetch(path)
		assert.Equal(s.t, []any{status, location}, []any{gotStatus, gotLocation}, path)
	}
}

func checkOldForum(t *testing.T, site *server) {
	assert.JSONEq(t, `{
		"board": {"articleCount": 2, "pinnedArticles": [{"title": "첫눈"}], "articles": {"nodes": [
			{"createdAt": "2004-12-01T00:00:00.000Z", "excerpt": "첫눈이 왔다", "authorName": null, "author": {"handle": "minji"}, "viewCount": 70, "likeCount": 6, "commentCount": 1,
				"comments": {"nodes": [
					{"body": null, "depth": 1, "authorName": null, "likeCount": 0, "createdAt": "2004-12-01T15:00:00.000Z"},
					{"body": "answered", "depth": 2, "authorName": "A guest", "likeCount": 3, "createdAt": "2004-12-02T15:00:00.000Z"}]}},
			{"createdAt": "1999-01-01T00:00:00.000Z", "excerpt": "*typed*", "authorName": "<손님>", "author": null, "viewCount": 0, "likeCount": 0, "commentCount": 1,
				"comments": {"nodes": [{"body": "late", "depth": 1, "authorName": null, "likeCount": 1, "createdAt": "2021-12-31T15:00:00.000Z"}]}}]}},
		"inner": null,
		"latestArticles": {"nodes": [{"title": "첫눈"}, {"title": "Older"}]}, "active": {"nodes": [{"title": "Older"}, {"title": "첫눈"}]},
		"user": {"createdAt": "2003-05-05T22:08:09.000Z", "followerCount": 1, "articles": {"nodes": [{"title": "첫눈"}]}, "comments": {"nodes": [{"body": "late"}]}}
	}`, site.ask("", `{
		board(slug: "free") { articleCount pinnedArticles { title } articles(first: 5) { nodes {
			createdAt excerpt authorName author { handle } viewCount likeCount commentCount comments(first: 5) { nodes { body depth authorName likeCount createdAt } } } } }
		inner: board(slug: "inner") { name }
		latestArticles { nodes { title } } active: latestArticles(order: ACTIVE) { nodes { title } }
		user(handle: "minji") { createdAt followerCount articles { nodes { title } } comments { nodes { body } } }
	}`).Raw)
	apitest.Eventually(t, func(t *assert.CollectT) {
		assert.JSONEq(t, `[{"titleHtml": "첫<mark>눈</mark>"}]`, site.ask("", `{ search(query: "눈") { nodes { titleHtml } } }`).Get("search.nodes").Raw)
	})

	minji := site.signInAs("minji", oldPassword)
	snow, older, secret := site.idAt("", "/bbs/board.php?bo_table=free&wr_id=1"), site.idAt("", "/?p=2"), site.idAt(minji, "/bbs/board.php?bo_table=free&wr_id=3")
	site.assertAnswers(http.StatusMovedPermanently, "/a/"+snow, "/bbs/board.php?bo_table=free&wr_id=1", "/bbs/board.php?page=3&wr_id=1&sca=%EA%B0%80&bo_table=free")
	site.assertAnswers(http.StatusMovedPermanently, "/a/"+older, "/?p=2")
	site.assertAnswers(http.StatusOK, "", "/?p=9")
	site.assertAnswers(http.StatusNotFound, "", "/bbs/board.php?bo_table=free&wr_id=3", "/bbs/board.php?bo_table=free", "/inner/4", "/a/"+secret)
	assert.NotEmpty(t, site.idAt(minji, "/inner/4"))
	_, _, page := site.fetch("/a/" + older)
	assert.Contains(t, page, `<bdi class="guest-name">&lt;손님&gt;</bdi>`)

	thumbnail := func(id string) string {
		return site.ask(minji, `{ article(id: "`+id+`") { thumbnailUrl } }`).Get("article.thumbnailUrl").Str
	}
	site.assertAnswers(http.StatusOK, "", thumbnail(snow))
	site.assertAnswers(http.StatusNotFound, "", thumbnail(secret))
}

func forumFlagsOf(t *testing.T) []string {
	return append(storeFlags(teststores.New(t)), "--time-zone", "Asia/Seoul", "--images-folder", t.TempDir(), "--search-folder", t.TempDir())
}

func TestForumMovesInAndMovesOnWhole(t *testing.T) {
	t.Parallel()
	folder, flags := oldForum.Write(t), forumFlagsOf(t)
	printed := mustRun(t, "", flags, "import", "--from", "csv", folder, "--files", folder)
	assert.Regexp(t, `^Users +4\nBoards +2\nArticles +4\nComments +3\nLikes +10\nFollows +1\nImages +2\n\nImported`, printed)
	archive := mustRun(t, "", flags, "export", "-")
	assert.Equal(t, 2, strings.Count(archive, oldHash))

	site := serve(t, t.TempDir(), flags...)
	checkOldForum(t, site)
	site.printed = printed
	assert.JSONEq(t, `{"banned": true}`, site.ask(site.signInAsAdmin(), `{ user(handle: "spammer") { banned } }`).Get("user").Raw)
	awaitBackfills(t, flags)
	assert.Equal(t, "No differences.\n", mustRun(t, "", flags, "verify"))
	assert.Equal(t, 1, strings.Count(mustRun(t, "", flags, "export", "-"), oldHash), "the first sign-in replaces a hash")
	site.stop()
	mustRefuse(t, "the site already has content", "", flags, "import", "--from", "csv", folder)

	next := forumFlagsOf(t)
	assert.Regexp(t, `^Imported \d+ records.\n$`, mustRun(t, archive, next, "import", "-"))
	assert.Equal(t, withoutHeader(archive), withoutHeader(mustRun(t, "", next, "export", "-")))
	checkOldForum(t, serve(t, t.TempDir(), next...))
}

func TestImportedPostsLiveOnLikeAnyOthers(t *testing.T) {
	t.Parallel()
	flags := append(forumFlagsOf(t), "--admin-password", fixturePassword)
	assert.NotContains(t, mustRun(t, "", flags, "import", "--from", "csv", oldForum.Write(t)), "password")
	site := serve(t, t.TempDir(), flags...)
	tokens := make([]string, 4)
	apitest.Together(len(tokens), func(i int) { tokens[i] = site.signInAs("minji", oldPassword) })
	assert.NotContains(t, tokens, "", "first sign-ins may race")
	admin, minji, jun := site.signInAs("admin", fixturePassword), tokens[0], site.signInAs("jun", oldPassword)
	snow, older := site.idAt("", "/bbs/board.php?bo_table=free&wr_id=1"), site.idAt("", "/?p=2")

	site.mutate(minji, `likeArticle(articleId: %q) { __typename }`, snow)
	site.mutate(minji, `updateArticle(input: {id: %q, expectedVersion: 1, body: "edited"}) { __typename }`, snow)
	site.reply(minji, snow, "", "twenty years on")
	assert.JSONEq(t, `{"likeCount": 7, "commentCount": 2, "createdAt": "2004-12-01T00:00:00.000Z", "revisions": [{"createdAt": "2004-12-01T00:00:00.000Z"}]}`,
		site.ask(minji, `{ article(id: "`+snow+`") { likeCount commentCount createdAt revisions { createdAt } } }`).Get("article").Raw)

	hides := site.ask(admin, `{ moderationLog { nodes { id } } }`).Get("moderationLog.nodes.#.id").Array()
	require.Len(t, hides, 2)
	site.mutate(admin, `undoModeration(id: %q) { __typename }`, hides[1].Str)
	apitest.Eventually(t, func(t *assert.CollectT) { assert.NotEmpty(t, site.idAt("", "/bbs/board.php?bo_table=free&wr_id=3")) })
	assert.Equal(t, "", site.ask("", `{ article(id: "`+snow+`") { comments { nodes { body } } } }`).Get("article.comments.nodes.0.body").Str, "the other stays hidden")

	// One of the likes is of a comment whose article has none.
	site.mutate(jun, `deleteAccount(password: %q, deletePosts: false) { __typename }`, oldPassword)
	apitest.Eventually(t, func(t *assert.CollectT) {
		assert.JSONEq(t, `{"snow": {"likeCount": 6}, "older": {"comments": {"nodes": [{"likeCount": 0}]}}}`,
			site.ask("", `{ snow: article(id: "`+snow+`") { likeCount } older: article(id: "`+older+`") { comments { nodes { likeCount } } } }`).Raw)
	})

	site.mutate(admin, `deleteArticle(id: %q) { __typename }`, older)
	site.assertAnswers(http.StatusOK, "", "/?p=2")
	assert.NotContains(t, mustRun(t, "", flags, "export", "-"), "손님")
}

func TestCheckAndARefusalWriteNothing(t *testing.T) {
	t.Parallel()
	files := forumtest.Files{"users.csv": "id,handle\n1,Jean Dupont\n", "boards.csv": "id,name\n", "articles.csv": "id,board_id,body,created_at\n"}
	data, changes := filepath.Join(t.TempDir(), "data"), filepath.Join(t.TempDir(), "changes.txt")
	checked := mustRun(t, "", []string{"--data", data}, "import", "--from", "csv", files.Write(t), "--check", "--changes", changes)
	assert.Contains(t, checked, `users.csv, line 2: "Jean Dupont" is now Jean_Dupont`)
	assert.FileExists(t, changes)

	for want, args := range map[string][]string{
		"Users.xml is missing": {"--from", "stackexchange"}, "is a folder": nil, "need --from": {"--check"}, "--files: ": {"--from", "csv", "--files", "nowhere"},
	} {
		mustRefuse(t, want, "", []string{"--data", data}, slices.Concat([]string{"import", files.Write(t)}, args)...)
	}
	broken := forumtest.Files{"users.csv": files["users.csv"] + "1,again\n", "boards.csv": files["boards.csv"], "articles.csv": files["articles.csv"]}
	mustRefuse(t, `users.csv, line 3: the ID "1"`, "", []string{"--data", data}, "import", "--from", "csv", broken.Write(t))
	assert.NoDirExists(t, data)

	report := regexp.MustCompile(`(?s)^.*Jean_Dupont\n`)
	assert.Equal(t, report.FindString(checked), report.FindString(mustRun(t, "", []string{"--data", data}, "import", "--from", "csv", files.Write(t))))
}
