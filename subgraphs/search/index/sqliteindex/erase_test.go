package sqliteindex_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"madang/contract/visibility"
	"madang/internal/teststores"
	"madang/subgraphs/search/index"
	"madang/subgraphs/search/index/indextest"
)

// filesHave looks for a word's end, since FTS5 leaves out the start that a term shares with the one before.
func filesHave(t *testing.T, folder, word string) bool {
	t.Helper()
	return teststores.FilesHold(t, folder, word[2:])
}

func TestErasedTextLeavesTheFiles(t *testing.T) {
	folder := t.TempDir()
	engine := open(t, folder, 1)
	site := indextest.NewSite(t, engine)
	kept := site.Article("", "keptword")
	site.Put(kept)

	// The second round starts from the one segment that the first leaves.
	for round := range 2 {
		deleted, edited := site.Article("deletedtitleword", "deletedbodyword"), site.Comment(kept, "earlierword")
		site.Put(deleted, edited, site.Comment(deleted, "orphanedword"))
		if round == 1 {
			site.Put(kept)
			require.NoError(t, engine.Erase(t.Context()))
		}
		site.Put(index.Removal(deleted.Post, 2, visibility.Deleted), indextest.Edited(edited, "", "later"))
		words := []string{"deletedtitleword", "deletedbodyword", "earlierword", "orphanedword"}
		for _, word := range words {
			require.True(t, filesHave(t, folder, word), word)
		}

		require.NoError(t, engine.Erase(t.Context()))
		for _, word := range words {
			assert.False(t, filesHave(t, folder, word), word)
		}
		assert.True(t, filesHave(t, folder, "keptword"))
	}
}

func TestErasingALargeIndexBesideWrites(t *testing.T) {
	folder := t.TempDir()
	engine := open(t, folder, 1)
	site := indextest.NewSite(t, engine)
	// These are the first and the last of the terms, and what is between them takes several steps to merge.
	secret := site.Article("", "00firstsecretword zzlastsecretword")
	documents := []index.Document{secret}
	for i := range 100 {
		document := site.Article("", "snow")
		for j := range 400 {
			document.Body.Terms = append(document.Body.Terms, fmt.Sprintf("a%dx%d%s", i, j, strings.Repeat("y", 60)))
		}
		documents = append(documents, document)
	}
	site.Put(documents...)
	site.Put(index.Removal(secret.Post, 2, visibility.Deleted))
	require.True(t, filesHave(t, folder, "zzlastsecretword"))

	var erasing errgroup.Group
	erasing.Go(func() error { return engine.Erase(t.Context()) })
	for range 20 {
		site.Put(site.Article("", "snow"))
	}
	require.NoError(t, erasing.Wait())
	assert.False(t, filesHave(t, folder, "00firstsecretword"))
	assert.False(t, filesHave(t, folder, "zzlastsecretword"))
	assert.Len(t, site.Find("snow"), 120)
}
