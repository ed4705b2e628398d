package e2e

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	st "madang/e2e/sitetest"
	"madang/internal/batch"
)

const (
	commentUpdate = `mutation($input: UpdateCommentInput!) { updateComment(input: $input) { comment { body version editedAt } } }`
	commentState  = `query($id: ID!) { comment(id: $id) { parentId depth deleted body bodyHtml author { handle } } }`
)

// discussion is an article on a new site, with the admin who wrote it.
type discussion struct {
	*st.Site
	admin   *st.Client
	article string
}

func startDiscussion(t *testing.T, flags ...string) discussion {
	site := st.Start(t, flags...)
	admin := site.Admin()
	return discussion{site, admin, admin.Post(site.General(), "hello")}
}

func (d discussion) reply(parent, body string) string {
	return d.admin.Comment(d.article, parent, body)
}

func (d discussion) delete(comment string) { d.admin.Ask(st.DeleteComment, st.Vars{"id": comment}) }

// thread gives the bodies in order, "" for a placeholder, and the count.
func (d discussion) thread() (bodies []string, count int) {
	article := d.admin.Ask(`query($id: ID!) { article(id: $id) { commentCount comments(first: 100) { nodes { body } } } }`, st.Vars{"id": d.article})
	return st.Strings(article.Get("article.comments.nodes.#.body")), int(article.Get("article.commentCount").Int())
}

func (d discussion) assertThread(t *testing.T, wantCount int, wantBodies ...string) {
	t.Helper()
	bodies, count := d.thread()
	assert.Equal(t, append([]string{}, wantBodies...), bodies)
	assert.Equal(t, wantCount, count)
}

func fieldOfEach(nodes []gjson.Result, field string) []string {
	return batch.Map(nodes, func(node gjson.Result) string { return node.Get(field).String() })
}

func TestRepliesFollowTheirParentOldestFirst(t *testing.T) {
	t.Parallel()
	d := startDiscussion(t)
	a, b := d.reply("", "a"), d.reply("", "b")
	d.reply(b, "b1")
	a1 := d.reply(a, "a1")
	d.reply(a, "a2")
	deepest := d.reply(a1, "a11")

	d.assertThread(t, 6, "a", "a1", "a11", "a2", "b", "b1")
	assert.JSONEq(t, `{"parentId":"`+a1+`","depth":3,"deleted":false,"body":"a11","bodyHtml":"<p>a11</p>\n","author":{"handle":"admin"}}`,
		d.admin.Ask(commentState, st.Vars{"id": deepest}).Get("comment").Raw)
}

func TestRepliesStopAtTheBoardsDepth(t *testing.T) {
	t.Parallel()
	d := startDiscussion(t)
	parent, depth := "", 0
	for _, limit := range []int{1, 2, 50} {
		d.admin.Ask(boardUpdate, st.Vars{"input": st.Vars{"id": d.General(), "maxCommentDepth": limit}})
		for ; depth < limit; depth++ {
			parent = d.reply(parent, "deeper")
		}
		assert.EqualValues(t, limit, d.admin.Ask(commentState, st.Vars{"id": parent}).Get("comment.depth").Int())
		assert.Equal(t, "BAD_USER_INPUT parentId",
			d.admin.Refusal(st.CreateComment, st.Vars{"input": st.Vars{"articleId": d.article, "parentId": parent, "body": "too deep"}}))
	}
}

func TestHundredRepliesAtOnceGetDistinctPaths(t *testing.T) {
	t.Parallel()
	d := startDiscussion(t)
	parent := d.reply("", "parent")

	st.Together(100, func(int) { d.reply(parent, "reply") })

	assert.Equal(t, 101, d.Rows("comment", "(SELECT DISTINCT path FROM comments) paths"))
	_, count := d.thread()
	assert.Equal(t, 101, count)
}

func TestOneOfManyCommentEditorsWins(t *testing.T) {
	t.Parallel()
	d := startDiscussion(t)
	id := d.reply("", "old")

	refusals := make([]string, 5)
	st.Together(5, func(i int) {
		refusals[i] = d.admin.Refusal(commentUpdate, st.Vars{"input": st.Vars{"id": id, "expectedVersion": 1, "body": fmt.Sprint(i)}})
	})

	assert.ElementsMatch(t, append(slices.Repeat([]string{"CONFLICT"}, 4), ""), refusals)
	d.assertThread(t, 1, fmt.Sprint(slices.Index(refusals, "")))
	assert.JSONEq(t, `{"body":"new","version":3,"editedAt":"`+d.Clock.Now().Format("2006-01-02T15:04:05.000Z")+`"}`,
		d.admin.Ask(commentUpdate, st.Vars{"input": st.Vars{"id": id, "expectedVersion": 2, "body": "new"}}).Get("updateComment.comment").Raw)
}

func TestCommentKeyHoldsWithinOneArticle(t *testing.T) {
	t.Parallel()
	d := startDiscussion(t)
	keyed := func(article string, parent any, body string) st.Vars {
		return st.Vars{"input": st.Vars{"articleId": article, "parentId": parent, "body": body, "idempotencyKey": "key"}}
	}

	posted := make([]string, 10)
	st.Together(10, func(i int) {
		posted[i] = d.admin.Ask(st.CreateComment, keyed(d.article, nil, "once")).Get("createComment.comment.id").Str
	})

	require.Len(t, slices.Compact(posted), 1)
	assert.Equal(t, "CONFLICT", d.admin.Refusal(st.CreateComment, keyed(d.article, nil, "other")))
	assert.Equal(t, "CONFLICT", d.admin.Refusal(st.CreateComment, keyed(d.article, posted[0], "once")))
	assert.Empty(t, d.admin.Refusal(st.CreateComment, keyed(d.admin.Post(d.General(), "another"), nil, "other")))
	d.assertThread(t, 1, "once")
}
