package sqliteindex_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"madang/contract/visibility"
	"madang/internal/ids"
	"madang/subgraphs/search/index"
	"madang/subgraphs/search/index/indextest"
)

func TestPostsOutOfSightDoNotMakeAWordCommon(t *testing.T) {
	engine := open(t, t.TempDir(), 1)
	site := indextest.NewSite(t, engine)
	// These two tie while their words are equally rare, and then the newer is first.
	older, newer := site.Article("", "secret other other"), site.Article("", "secret secret other")
	ofStaff, hidden := site.Article("", "secret"), site.Article("", "")
	ofStaff.Board++
	site.Put(older, newer, ofStaff, index.Removal(hidden.Post, 2, visibility.Hidden), site.Comment(hidden, "secret"))

	request := site.Request("secret other")
	request.Order = index.Relevance
	best := func(except ...ids.ID) ids.ID {
		request.ExceptBoards = except
		hits, err := engine.Search(t.Context(), request)
		require.NoError(t, err)
		require.Len(t, hits, 2)
		return hits[0].Post.ID
	}
	assert.Equal(t, newer.Post.ID, best(ofStaff.Board))
	assert.Equal(t, older.Post.ID, best(), "for staff")
}
