package e2e

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	st "madang/e2e/sitetest"
)

const commentSlice = `query($id: ID!, $after: String) { article(id: $id) { comments(first: 20, after: $after) {
	nodes { id } edges { cursor node { id } } pageInfo { hasNextPage hasPreviousPage startCursor endCursor } } } }`

func (d discussion) fill(n int) (comments []string) {
	for i := range n {
		comments = append(comments, d.reply("", fmt.Sprint(i)))
	}
	return comments
}

func (d discussion) pagesAfter(cursor any) (pages [][]string) {
	for _, page := range d.admin.Pages(commentSlice, st.Vars{"id": d.article, "after": cursor}, "article.comments") {
		pages = append(pages, fieldOfEach(page, "id"))
	}
	return pages
}

func TestCommentCursorPagesAreFullAndOutliveChanges(t *testing.T) {
	t.Parallel()
	d := startDiscussion(t)
	comments := d.fill(40)
	require.Equal(t, [][]string{comments[:20], comments[20:]}, d.pagesAfter(nil))

	first := d.admin.Ask(commentSlice, st.Vars{"id": d.article}).Get("article.comments")
	cursor := first.Get("edges.19.cursor").Str
	assert.Equal(t, comments[:20], st.Strings(first.Get("edges.#.node.id")))
	assert.JSONEq(t, fmt.Sprintf(`{"hasNextPage":true,"hasPreviousPage":false,"startCursor":%q,"endCursor":%q}`, first.Get("edges.0.cursor").Str, cursor),
		first.Get("pageInfo").Raw)

	for _, id := range comments[15:20] {
		d.delete(id)
	}
	added := d.reply("", "added")
	assert.Equal(t, [][]string{comments[20:], {added}}, d.pagesAfter(cursor))
	assert.Equal(t, slices.Concat(comments[:15], comments[20:25]), d.pagesAfter(nil)[0])
	assert.True(t, d.admin.Ask(commentSlice, st.Vars{"id": d.article, "after": cursor}).Get("article.comments.pageInfo.hasPreviousPage").Bool())
}

func TestCursorAtADeletedLastCommentSeesTheNextOne(t *testing.T) {
	t.Parallel()
	d := startDiscussion(t)
	last := d.reply("", "last")
	cursor := d.admin.Ask(commentSlice, st.Vars{"id": d.article}).Get("article.comments.pageInfo.endCursor").Str
	d.delete(last)

	next := d.reply("", "next")

	assert.Equal(t, [][]string{{next}}, d.pagesAfter(cursor))
}

func TestNumberedCommentPagesAgreeWithLinksAndPermalinks(t *testing.T) {
	t.Parallel()
	d := startDiscussion(t)
	comments := d.fill(22)
	comments = slices.Insert(comments, 1, d.reply(comments[0], "reply"))
	d.delete(comments[0])
	const numbered = `query($id: ID!, $page: Int!) { article(id: $id) { commentPage(page: $page, size: 2) {
		nodes { id pageNumber(size: 2) } links { pages hasNextBlock } } } }`
	const firstBlock, secondBlock = `{"pages":[1,2,3,4,5,6,7,8,9,10],"hasNextBlock":true}`, `{"pages":[11,12],"hasNextBlock":false}`

	for number, want := range map[int]struct {
		comments []string
		links    string
	}{
		1: {comments[:2], firstBlock}, 10: {comments[18:20], firstBlock}, 11: {comments[20:22], secondBlock}, 12: {comments[22:], secondBlock},
		13: {[]string{}, secondBlock}, 1_000_000: {[]string{}, `{"pages":[],"hasNextBlock":false}`},
	} {
		page := d.admin.Ask(numbered, st.Vars{"id": d.article, "page": number}).Get("article.commentPage")
		assert.Equal(t, want.comments, st.Strings(page.Get("nodes.#.id")))
		assert.JSONEq(t, want.links, page.Get("links").Raw)
		for _, node := range page.Get("nodes").Array() {
			alone := d.admin.Ask(`query($id: ID!) { comment(id: $id) { pageNumber(size: 2) } }`, st.Vars{"id": node.Get("id").Str})
			assert.EqualValues(t, number, alone.Get("comment.pageNumber").Int())
			assert.EqualValues(t, number, node.Get("pageNumber").Int())
		}
	}
}
