package e2e

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	st "madang/e2e/sitetest"
	"madang/internal/apitest"
)

const idPage = `(first: 2, after: $after) { nodes { id } pageInfo { hasNextPage endCursor } }`

func topCommentPages(reader *st.Client, article string) [][]string {
	const query = `query($id: ID!, $after: String) { article(id: $id) { topComments` + idPage + ` } }`
	return apitest.PageFields(reader.Pages(query, st.Vars{"id": article}, "article.topComments"), "id")
}

// directReplies pages through a comment's replies, and checks them against its count.
func directReplies(t *testing.T, reader *st.Client, comment string) []string {
	t.Helper()
	const query = `query($id: ID!, $after: String) { comment(id: $id) { replyCount replies` + idPage + ` } }`
	replies := slices.Concat(apitest.PageFields(reader.Pages(query, st.Vars{"id": comment}, "comment.replies"), "id")...)
	assert.EqualValues(t, len(replies), reader.Ask(query, st.Vars{"id": comment}).Get("comment.replyCount").Value())
	return replies
}

func annsCommentPages(reader *st.Client) [][]string {
	const query = `query($handle: String!, $after: String) { user(handle: $handle) { comments` + idPage + ` } }`
	return apitest.PageFields(reader.Pages(query, st.Vars{"handle": "ann"}, "user.comments"), "id")
}

func TestThreadIsReadByBranch(t *testing.T) {
	t.Parallel()
	p := startPlaza(t)
	article, guest := p.post(1, p.general)[0], p.Guest()
	reply := func(parent string) string { return p.comment(p.admin, article, parent) }
	assert.Equal(t, [][]string{{}}, topCommentPages(guest, article))
	busy, quiet := reply(""), reply("")
	first := reply(busy)
	nested := reply(first)
	deepest := reply(nested)
	second, third, last := reply(busy), reply(busy), reply("")

	assert.Equal(t, [][]string{{busy, quiet}, {last}}, topCommentPages(guest, article))
	assert.Equal(t, []string{first, second, third}, directReplies(t, guest, busy))
	assert.Equal(t, []string{nested}, directReplies(t, guest, first))
	assert.Empty(t, directReplies(t, guest, quiet))

	for _, comment := range []string{busy, first, nested, second} {
		p.admin.Ask(st.DeleteComment, st.Vars{"id": comment})
	}
	assert.Equal(t, [][]string{{busy, quiet}, {last}}, topCommentPages(guest, article), "a placeholder keeps its place")
	assert.Equal(t, []string{first, third}, directReplies(t, guest, busy))

	p.admin.Ask(st.DeleteComment, st.Vars{"id": deepest})
	assert.Equal(t, []string{third}, directReplies(t, guest, busy), "placeholders go with their last reply")
	p.admin.Ask(st.DeleteComment, st.Vars{"id": third})
	assert.Equal(t, [][]string{{quiet, last}}, topCommentPages(guest, article))
}

func TestReplyCountIsExactAfterRacingRepliesAndDeletes(t *testing.T) {
	t.Parallel()
	p := startPlaza(t)
	article := p.post(1, p.general)[0]
	parent := p.comment(p.admin, article, "")
	st.Together(20, func(i int) {
		if reply := p.admin.Comment(article, parent, "text"); i%4 == 0 {
			st.Together(2, func(int) { p.admin.Ask(st.DeleteComment, st.Vars{"id": reply}) })
		}
	})
	assert.Len(t, directReplies(t, p.Guest(), parent), 15)
}

func TestDeleteReturnsThePlaceholderIfOneStands(t *testing.T) {
	t.Parallel()
	p := startPlaza(t)
	article := p.post(1, p.general)[0]
	parent := p.comment(p.admin, article, "")
	reply := p.comment(p.admin, article, parent)
	placeholder := func(mutation, id string) string {
		query := `mutation($id: ID!) { done: ` + mutation + `(id: $id) { placeholder { id deleted body author { id } replyCount likeCount } } }`
		return p.admin.Ask(query, st.Vars{"id": id}).Get("done.placeholder").Raw
	}
	for range 2 {
		assert.JSONEq(t, `{"id": "`+parent+`", "deleted": true, "body": null, "author": null, "replyCount": 1, "likeCount": 0}`, placeholder("deleteComment", parent))
	}
	assert.Equal(t, "null", placeholder("deleteComment", reply))
	assert.Equal(t, "null", placeholder("deleteArticle", article))
}

func TestUsersCommentsAreNewestFirstWithoutWhatIsOutOfSight(t *testing.T) {
	t.Parallel()
	p := startPlaza(t)
	ann := p.SignUp("ann")
	articles := p.post(3, p.general, p.admin.NewBoard("other"), p.boardFor("MEMBERS", "members"))
	private, doomed, plain := articles[0], articles[1], articles[2]
	assert.Equal(t, [][]string{{}}, annsCommentPages(p.Guest()))

	oldest := p.comment(ann, plain, "")
	onDoomed := p.comment(ann, doomed, "")
	parent := p.comment(ann, plain, "")
	reply := p.comment(ann, plain, p.comment(p.admin, plain, parent))
	onPrivate := p.comment(ann, private, "")
	newest := p.comment(ann, plain, "")
	p.Settle()
	assert.Equal(t, [][]string{{newest, onPrivate}, {reply, parent}, {onDoomed, oldest}}, annsCommentPages(ann))

	ann.Ask(st.DeleteComment, st.Vars{"id": parent})
	p.admin.Ask(st.DeleteArticle, st.Vars{"id": doomed})
	p.Settle()
	assert.Equal(t, [][]string{{newest, onPrivate}, {reply, oldest}}, annsCommentPages(ann))
	assert.Equal(t, [][]string{{newest, reply}, {oldest}}, annsCommentPages(p.Guest()))
}
