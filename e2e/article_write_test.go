package e2e

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	st "madang/e2e/sitetest"
)

const articleState = `query($id: ID!) { article(id: $id) { title body version attachments { url alt } editedAt } }`

func generalArticleCount(site *st.Site) int {
	return int(site.Guest().Ask(`{ board(slug: "general") { articleCount } }`, nil).Get("board.articleCount").Int())
}

func TestNewArticlesPayloadEqualsWhatIsReadBack(t *testing.T) {
	t.Parallel()
	site := st.Start(t)
	admin := site.Admin()
	const fields = `id title body bodyHtml excerpt attachments { url alt } version createdAt editedAt
		board { slug articleCount } author { handle } likeCount commentCount viewerHasLiked comments { nodes { id } }`

	created := admin.Ask(`mutation($input: CreateArticleInput!) { createArticle(input: $input) { article { `+fields+` } } }`, st.Vars{"input": st.Vars{
		"boardId": site.General(), "title": " Hi ", "body": "**bold**",
		"attachments": []st.Vars{{"url": " https://example.com/a.png ", "alt": " A "}, {"url": "https://example.com/b.png"}},
	}}).Get("createArticle.article")

	id, createdAt := created.Get("id").Str, created.Get("createdAt").Str
	assert.Regexp(t, `^[\w-]+$`, id)
	assert.Regexp(t, `^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z$`, createdAt)
	assert.JSONEq(t, fmt.Sprintf(`{"id":%q,"createdAt":%q,"title":"Hi","body":"**bold**","bodyHtml":"<p><strong>bold</strong></p>\n","excerpt":"bold",
		"attachments":[{"url":"https://example.com/a.png","alt":"A"},{"url":"https://example.com/b.png","alt":null}],"version":1,"editedAt":null,
		"board":{"slug":"general","articleCount":1},"author":{"handle":"admin"},"likeCount":0,"commentCount":0,"viewerHasLiked":false,
		"comments":{"nodes":[]}}`, id, createdAt), created.Raw)
	site.WipeRedis()
	assert.JSONEq(t, created.Raw, admin.Ask(`query($id: ID!) { article(id: $id) { `+fields+` } }`, st.Vars{"id": id}).Get("article").Raw)
}

func TestArticleEditKeepsOmittedFieldsAndClearsNullOnes(t *testing.T) {
	t.Parallel()
	site := st.Start(t)
	admin := site.Admin()
	const photo = `[{"url":"https://example.com/a.png","alt":null}]`
	id := admin.Post(site.General(), "old")
	editedAt := site.Clock.Now().Format("2006-01-02T15:04:05.000Z")
	full := st.Vars{"title": "T", "attachments": []st.Vars{{"url": "https://example.com/a.png"}}}
	const declared, viaVariables = `($title: String, $attachments: [AttachmentInput!])`, `title: $title, attachments: $attachments`

	for i, step := range []struct {
		declared, input          string
		vars                     st.Vars
		title, body, attachments string
	}{
		{declared, viaVariables, full, `"T"`, "old", photo},
		{declared, viaVariables, nil, `"T"`, "old", photo},
		{"", `body: "new"`, nil, `"T"`, "new", photo},
		{"", `title: null`, nil, "null", "new", photo},
		{"", `title: "U", attachments: null`, nil, `"U"`, "new", "[]"},
		{declared, viaVariables, full, `"T"`, "new", photo},
		{declared, viaVariables, st.Vars{"title": nil, "attachments": nil}, "null", "new", "[]"},
		{declared, viaVariables, full, `"T"`, "new", photo},
		{"", `title: " \u3164 ", attachments: []`, nil, "null", "new", "[]"},
	} {
		edited := admin.Ask(fmt.Sprintf(`mutation%s { updateArticle(input: {id: %q, expectedVersion: %d, %s}) {
			article { title body version attachments { url alt } editedAt } } }`, step.declared, id, i+1, step.input), step.vars)

		want := fmt.Sprintf(`{"title":%s,"body":%q,"attachments":%s,"version":%d,"editedAt":%q}`, step.title, step.body, step.attachments, i+2, editedAt)
		require.JSONEq(t, want, edited.Get("updateArticle.article").Raw, "step %d", i)
		require.JSONEq(t, want, admin.Ask(articleState, st.Vars{"id": id}).Get("article").Raw, "step %d", i)
	}
	assert.Equal(t, 1, site.Rows("article", "articles WHERE excerpt = 'new'"))
}

func TestOneOfManyArticleEditorsWins(t *testing.T) {
	t.Parallel()
	site := st.Start(t)
	admin := site.Admin()
	id := admin.Post(site.General(), "old")

	refusals := make([]string, 8)
	st.Together(8, func(i int) {
		refusals[i] = admin.Refusal(st.UpdateArticle, st.Vars{"input": st.Vars{"id": id, "expectedVersion": 1, "body": fmt.Sprint(i)}})
	})

	assert.ElementsMatch(t, append(slices.Repeat([]string{"CONFLICT"}, 7), ""), refusals)
	assert.Equal(t, fmt.Sprint(slices.Index(refusals, "")), admin.Ask(articleState, st.Vars{"id": id}).Get("article.body").Str)
}

func TestArticleDeleteErasesItsTextAndCountsOnce(t *testing.T) {
	t.Parallel()
	site := st.Start(t)
	admin, author, board := site.Admin(), site.SignUp("author"), site.General()
	moderator := signUpModerator(site, admin)
	author.Post(board, "kept")
	id := author.Ask(st.CreateArticle, st.Vars{"input": st.Vars{
		"boardId": board, "title": "secret", "body": "secret", "attachments": []st.Vars{{"url": "https://example.com/secret"}},
	}}).Get("createArticle.article.id").Str
	assert.Equal(t, 2, generalArticleCount(site))

	st.Together(9, func(i int) {
		assert.Equal(t, id, []*st.Client{admin, moderator, author}[i%3].Ask(st.DeleteArticle, st.Vars{"id": id}).Get("deleteArticle.deletedId").Str)
	})

	assert.JSONEq(t, `{"article":null}`, author.Ask(articleState, st.Vars{"id": id}).Raw)
	assert.Equal(t, "NOT_FOUND", author.Refusal(st.UpdateArticle, st.Vars{"input": st.Vars{"id": id, "expectedVersion": 2, "body": "back"}}))
	assert.Equal(t, 1, site.Rows("article", "articles WHERE title = '' AND body = '' AND excerpt = '' AND attachments IS NULL"))
	site.Settle()
	assert.Equal(t, 1, generalArticleCount(site))
}

func TestArticleKeyHoldsForOneUserBoardAndDay(t *testing.T) {
	t.Parallel()
	site := st.Start(t)
	admin, other, board := site.Admin(), site.SignUp("other"), site.General()
	keyed := func(board, body string) st.Vars {
		return st.Vars{"input": st.Vars{"boardId": board, "body": body, "idempotencyKey": "key"}}
	}
	post := func(by *st.Client, board string) string {
		return by.Ask(st.CreateArticle, keyed(board, "hello")).Get("createArticle.article.id").Str
	}

	posted := make([]string, 10)
	st.Together(10, func(i int) { posted[i] = post(admin, board) })
	first := posted[0]
	assert.Equal(t, []string{first}, slices.Compact(posted))
	assert.Equal(t, "CONFLICT", admin.Refusal(st.CreateArticle, keyed(board, "other content")))
	site.Settle()
	assert.Equal(t, 1, generalArticleCount(site))

	assert.NotEqual(t, first, post(other, board))
	assert.NotEqual(t, first, post(admin, admin.NewBoard("other")))
	site.Clock.Advance(24*time.Hour - time.Second)
	assert.Equal(t, first, post(admin, board))
	site.Clock.Advance(time.Hour)
	second := post(admin, board)
	assert.NotEqual(t, first, second)

	admin.Ask(st.DeleteArticle, st.Vars{"id": second})
	assert.Equal(t, "NOT_FOUND", admin.Refusal(st.CreateArticle, keyed(board, "hello")), "a late retry must not post it again")
}
