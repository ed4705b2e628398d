package opensearch

import (
	"context"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"madang/contract/event"
	"madang/contract/visibility"
	"madang/internal/teststores"
	"madang/subgraphs/search/index"
	"madang/subgraphs/search/index/indextest"
)

// refreshing makes each write visible before it returns.
type refreshing struct{ *Index }

func (r refreshing) Put(ctx context.Context, documents []index.Document) error {
	if err := r.Index.Put(ctx, documents); err != nil {
		return err
	}
	return r.refresh(ctx)
}

func (r refreshing) Forget(ctx context.Context, posts []event.PostRef) error {
	if err := r.Index.Forget(ctx, posts); err != nil {
		return err
	}
	return r.refresh(ctx)
}

func onServer(t *testing.T) teststores.Stores {
	stores := teststores.New(t)
	if stores.OpenSearch == "" {
		t.Skip("MADANG_TEST_OPENSEARCH is not set")
	}
	return stores
}

func open(t *testing.T, stores teststores.Stores, version int) refreshing {
	x, err := New(Config{URL: stores.OpenSearch, Name: stores.Namespace + "_search", Version: version})
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, x.Close()) })
	return refreshing{x}
}

func idOf(t *testing.T, x refreshing) string {
	id, err := x.ID(t.Context())
	require.NoError(t, err)
	return id
}

func TestEngine(t *testing.T) {
	t.Parallel()
	onServer(t)
	indextest.Run(t, func(t *testing.T) index.Engine { return open(t, onServer(t), 1) })
}

func TestErasedTextLeavesTheServersFiles(t *testing.T) {
	t.Parallel()
	x, data := open(t, onServer(t), 1), os.Getenv("MADANG_TEST_OPENSEARCH_DATA")
	if data == "" {
		t.Skip("MADANG_TEST_OPENSEARCH_DATA is not set")
	}
	s := indextest.NewSite(t, x)
	deleted, edited := s.Article("", "1xylophone"), s.Article("", "2quagmire")
	documents := []index.Document{deleted, edited, s.Comment(deleted, "3zeppelin")}
	for range 200 { // So few removals alone would not get the segment rewritten.
		documents = append(documents, s.Article("", "kept"))
	}
	s.Put(documents...)
	s.Put(index.Removal(deleted.Post, 0, visibility.Deleted), indextest.Edited(edited, "", "kept"))
	words := []string{"xylophone", "quagmire", "zeppelin"}
	for _, word := range words {
		require.True(t, teststores.FilesHold(t, data, word), word)
	}

	require.NoError(t, x.Erase(t.Context()))
	for _, word := range words {
		assert.False(t, teststores.FilesHold(t, data, word), word)
	}
	assert.Len(t, s.Find("kept"), 201)
}

func TestLostIndexIsMadeAgainUnderAnotherID(t *testing.T) {
	t.Parallel()
	stores := onServer(t)
	x := open(t, stores, 1)
	first, s := idOf(t, x), indextest.NewSite(t, x)
	assert.Equal(t, first, idOf(t, open(t, stores, 1)))

	stores.DropIndexes(t)
	article := s.Article("", "word")
	require.ErrorContains(t, x.Put(t.Context(), []index.Document{article}), indexMissing)
	s.Put(article)
	assert.Equal(t, indextest.Posts(article), s.Find("word"))
	assert.NotEqual(t, first, idOf(t, x))
}

func TestIndexOfAnotherVersionIsReplaced(t *testing.T) {
	t.Parallel()
	stores := onServer(t)
	s := indextest.NewSite(t, open(t, stores, 1))
	article := s.Article("", "word")
	s.Put(article)
	assert.Len(t, s.Find("word"), 1)

	assert.Empty(t, indextest.NewSite(t, open(t, stores, 2)).Find("word"))
}

func TestPasswordGoesOnlyToTheServer(t *testing.T) {
	t.Parallel()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		user, password, _ := r.BasicAuth()
		assert.Equal(t, "ann hunter@2 /behind/ours_search", user+" "+password+" "+r.URL.Path)
		http.Redirect(w, r, "/elsewhere", http.StatusFound)
	}))
	x := open(t, teststores.Stores{Namespace: "ours", OpenSearch: strings.Replace(server.URL, "//", "//ann:hunter%402@", 1) + "/behind/"}, 1)

	_, err := x.ID(t.Context())
	require.EqualError(t, err, "OpenSearch answers 302 Found")
	server.Close()
	_, err = x.ID(t.Context())
	require.ErrorContains(t, err, "cannot reach OpenSearch")
	assert.NotContains(t, err.Error(), "hunter")
}

func TestLongestQueriesAreWithinTheServersLimits(t *testing.T) {
	t.Parallel()
	x := open(t, onServer(t), 1)
	s := indextest.NewSite(t, x)
	for _, typed := range []string{
		"running flies carried making tested leaves boxes stopped tries hoping saved dying planned cities knives lying moved passes tied using",
		strings.Repeat("학교에서는 ", 20), strings.Repeat("가나", 100),
	} {
		s.Put(s.Article("", typed))
		request := s.Request(typed)
		request.Order = index.Relevance
		hits, err := x.Search(t.Context(), request)
		require.NoError(t, err, typed)
		assert.Len(t, hits, 1, typed)
	}
}

func TestProcessesThatStartTogetherCanAllSearchAtOnce(t *testing.T) {
	t.Parallel()
	stores := onServer(t)
	var starts sync.WaitGroup
	for range 8 {
		x := open(t, stores, 1)
		request := indextest.NewSite(t, x).Request("word")
		starts.Go(func() {
			_, err := x.Search(t.Context(), request)
			assert.NoError(t, err)
		})
	}
	starts.Wait()
}
