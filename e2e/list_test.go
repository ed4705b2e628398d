package e2e

import (
	"fmt"
	"maps"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	st "madang/e2e/sitetest"
	"madang/graph"
)

const (
	listByCursor = `query($first: Int!, $after: String) { board(slug: "general") { articles(first: $first, after: $after) {
		nodes { id } edges { cursor node { id } } pageInfo { hasNextPage hasPreviousPage startCursor endCursor } } } }`
	listByNumber = `query($page: Int!, $size: Int!) { board(slug: "general") { articlePage(page: $page, size: $size) {
		nodes { id } links { pages hasNextBlock } } } }`
)

// fillBoard posts n articles to the first board, and returns their IDs newest first.
func fillBoard(site *st.Site, author *st.Client, n int) []string {
	board, articles := site.General(), make([]string, n)
	for i := range n {
		articles[n-1-i] = author.Post(board, fmt.Sprint("article ", i))
	}
	return articles
}

func idsOfPages(pages [][]gjson.Result) (ids [][]string) {
	for _, page := range pages {
		ids = append(ids, []string{})
		for _, node := range page {
			ids[len(ids)-1] = append(ids[len(ids)-1], node.Get("id").Str)
		}
	}
	return ids
}

func boardPages(reader *st.Client, size int) [][]string {
	return idsOfPages(reader.Pages(listByCursor, st.Vars{"first": size}, "board.articles"))
}

func TestBoardPagesAreFullAndEndExactly(t *testing.T) {
	t.Parallel()
	site := st.Start(t)
	author := site.SignUp("author")
	assert.Equal(t, [][]string{{}}, boardPages(author, 20))

	articles := fillBoard(site, author, 40)
	assert.Equal(t, [][]string{articles[:20], articles[20:]}, boardPages(author, 20), "no empty third page")

	for _, i := range []int{19, 12, 7, 1, 0} {
		author.Ask(st.DeleteArticle, st.Vars{"id": articles[i]})
		articles = slices.Delete(articles, i, i+1)
	}
	assert.Equal(t, [][]string{articles[:20], articles[20:]}, boardPages(author, 20))
	site.Restart()
	assert.Equal(t, [][]string{articles[:20], articles[20:]}, boardPages(author, 20))
}

func TestCursorOutlivesItsArticleAndIgnoresNewOnes(t *testing.T) {
	t.Parallel()
	site := st.Start(t)
	author := site.SignUp("author")
	articles := fillBoard(site, author, 6)
	first := author.Ask(listByCursor, st.Vars{"first": 3}).Get("board.articles")
	assert.Equal(t, articles[:3], st.Strings(first.Get("edges.#.node.id")))
	assert.Equal(t, first.Get("edges.0.cursor").Str, first.Get("pageInfo.startCursor").Str)
	assert.False(t, first.Get("pageInfo.hasPreviousPage").Bool())

	fillBoard(site, author, 2)
	author.Ask(st.DeleteArticle, st.Vars{"id": articles[2]})

	second := author.Ask(listByCursor, st.Vars{"first": 3, "after": first.Get("pageInfo.endCursor").Str}).Get("board.articles")
	assert.Equal(t, articles[3:], st.Strings(second.Get("nodes.#.id")))
	assert.True(t, second.Get("pageInfo.hasPreviousPage").Bool())
	assert.False(t, second.Get("pageInfo.hasNextPage").Bool())
}

func TestListsGoOnPastTheWindow(t *testing.T) {
	t.Parallel()
	site := st.Start(t)
	reader := site.SignUp("author")
	articles := site.SeedArticles(site.General(), reader, 1230)
	boardPages(reader, 100) // The window exists, so that these push the oldest out of it.
	articles = append(fillBoard(site, reader, 5), articles...)

	assert.Equal(t, articles, slices.Concat(boardPages(reader, 97)...))
	for _, c := range []struct {
		page, size int
		links      string
	}{
		{1, 30, `{"pages":[1,2,3,4,5,6,7,8,9,10],"hasNextBlock":true}`},
		{14, 30, `{"pages":[11,12,13,14,15,16,17,18,19,20],"hasNextBlock":true}`},
		{34, 30, `{"pages":[31,32,33,34,35,36,37,38,39,40],"hasNextBlock":true}`},
		{42, 30, `{"pages":[41,42],"hasNextBlock":false}`},
		{43, 30, `{"pages":[41,42],"hasNextBlock":false}`},
		{10, 100, `{"pages":[1,2,3,4,5,6,7,8,9,10],"hasNextBlock":true}`},
		{247, 5, `{"pages":[241,242,243,244,245,246,247],"hasNextBlock":false}`},
		{1_000_000, 100, `{"pages":[],"hasNextBlock":false}`},
	} {
		page := reader.Ask(listByNumber, st.Vars{"page": c.page, "size": c.size}).Get("board.articlePage")
		start := min((c.page-1)*c.size, len(articles))
		assert.Equal(t, articles[start:min(start+c.size, len(articles))], st.Strings(page.Get("nodes.#.id")), "page %d", c.page)
		assert.JSONEq(t, c.links, page.Get("links").Raw, "page %d", c.page)
	}
}

func TestPageLinksCountNoFurtherThanTheirBlock(t *testing.T) {
	t.Parallel()
	site := st.Start(t)
	fillBoard(site, site.Admin(), 1)
	site.Settle()
	site.TakeRedisDown() // Every list then comes from the owner, where it can be seen.
	asked := site.Record("article/internal/list_articles")

	for page, limit := range map[int]int64{1: 301, 10: 301, 11: 601} {
		site.Guest().Ask(listByNumber, st.Vars{"page": page, "size": 30})
		requests := asked()
		require.Len(t, requests, 1)
		assert.Equal(t, limit, gjson.GetBytes(requests[0], "offset").Int()+gjson.GetBytes(requests[0], "limit").Int(), "page %d", page)
	}
}

func TestDeepPagesAreExact(t *testing.T) {
	t.Parallel()
	site := st.Start(t)
	admin := site.Admin()
	articles := site.SeedArticles(site.General(), admin, 9000) // A minute apart, so over a week.
	spans := map[string][]any{}
	for _, article := range articles {
		ref := graph.ParseArticleID(article)
		for _, shift := range []int{54, 48, 42} {
			key := fmt.Sprintf("%d:%d:%d", int64(ref.Board), shift, int64(ref.ID>>shift))
			if spans[key] == nil {
				spans[key] = []any{key, ref.Board, shift, ref.ID >> shift, 0}
			}
			spans[key][4] = spans[key][4].(int) + 1
		}
	}
	site.Insert("article", "spans (id, board_id, shift, prefix, articles)", slices.Collect(maps.Values(spans)))
	for _, i := range []int{8999, 6000, 4321, 4320, 7} {
		admin.Ask(st.DeleteArticle, st.Vars{"id": articles[i]})
		articles = slices.Delete(articles, i, i+1)
	}
	articles = slices.Insert(articles, 0, admin.Post(site.General(), "newest"))
	for _, page := range []int{41, 51, 61, 77, 90, 91, 5000} {
		got := site.Guest().Ask(`query($page: Int!) { board(slug: "general") { articlePage(page: $page, size: 100) { nodes { id } } } }`, st.Vars{"page": page})
		first := min((page-1)*100, len(articles))
		assert.Equal(t, articles[first:min(first+100, len(articles))], st.Strings(got.Get("board.articlePage.nodes.#.id")), "page %d", page)
	}
}
