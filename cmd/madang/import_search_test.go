package main

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"madang/internal/apitest"
	"madang/internal/teststores"
)

// awaitBackfills is for a site that serves, and has yet to build the index that its import left out.
func awaitBackfills(t *testing.T, flags []string) {
	apitest.Eventually(t, func(c *assert.CollectT) {
		assert.NotContains(c, mustRun(t, "", flags, "rebuild", "--status"), "backfill")
	})
}

func TestImportedSiteBuildsItsIndexWhileItServesOrByRebuild(t *testing.T) {
	t.Parallel()
	flagsOf := func() []string { return append(storeFlags(teststores.New(t)), "--search-folder", t.TempDir()) }
	old := flagsOf()
	site := serve(t, t.TempDir(), old...)
	site.post(site.signInAsAdmin(), "첫눈이 내렸다")
	site.stop()
	archive := mustRun(t, "", old, "export", "-")
	const hits = `{ search(query: "눈") { nodes { snippetHtml } } }`

	served := flagsOf()
	mustRun(t, archive, served, "import", "-")
	assert.Contains(t, mustRun(t, "", served, "rebuild", "--status"), "search\tbackfill\tindexed article\t0 done")
	site = serve(t, t.TempDir(), served...)
	apitest.Eventually(t, func(t *assert.CollectT) {
		assert.Equal(t, "첫<mark>눈</mark>이 내렸다", site.ask("", hits).Get("search.nodes.0.snippetHtml").Str)
	})

	rebuilt := flagsOf()
	mustRun(t, archive, rebuilt, "import", "-")
	mustRun(t, "", rebuilt, "rebuild")
	assert.Equal(t, "Unfinished: 0\n", mustRun(t, "", rebuilt, "rebuild", "--status"))
}
