package article_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"madang/contract/call"
	"madang/contract/event"
	"madang/graph"
	"madang/subgraphs/internal/hosttest"
)

func TestDeepPagesAreExact(t *testing.T) {
	t.Parallel()
	f := start(t)
	articles := f.seed(9000) // They cover a week.
	for _, i := range []int{8999, 6000, 4321, 4320, 7} {
		f.delete(articles[i])
		articles = slices.Delete(articles, i, i+1)
	}
	articles = slices.Insert(articles, 0, graph.ParseArticleID(f.post("newest")))

	const limit = 1001 // Ten pages of a hundred, and one more for the links.
	for _, offset := range []int{4000, 4001, 5000, 6000, 7000, 7600, 8000, 8995, 8996, 9000, 499_000} {
		listed := hosttest.Call(f.Host, call.ListArticles, call.ArticleRange{Board: articles[0].Board, Offset: offset, Limit: limit})
		first := min(offset, len(articles))
		assert.Equal(t, event.ArticleIDs(articles[first:min(first+limit, len(articles))]), event.ArticleIDs(listed), "offset %d", offset)
	}
}
