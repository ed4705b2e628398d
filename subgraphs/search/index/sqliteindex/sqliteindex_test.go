package sqliteindex_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"madang/subgraphs/search/index"
	"madang/subgraphs/search/index/indextest"
	"madang/subgraphs/search/index/sqliteindex"
)

func open(t *testing.T, folder string, version int) *sqliteindex.Index {
	t.Helper()
	engine, err := sqliteindex.Open(t.Context(), folder, version)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, engine.Close()) })
	return engine
}

func TestEngine(t *testing.T) {
	indextest.Run(t, func(t *testing.T) index.Engine { return open(t, t.TempDir(), 1) })
}

func TestIndexIsKeptUnlessItIsOfNoUse(t *testing.T) {
	for name, test := range map[string]struct {
		version int
		harm    func(file string) error
		isKept  bool
	}{
		"reopened":         {version: 1, isKept: true},
		"another analyser": {version: 2},
		"deleted":          {version: 1, harm: os.Remove},
		"cut short":        {version: 1, harm: func(file string) error { return os.Truncate(file, 5000) }},
		"overwritten":      {version: 1, harm: func(file string) error { return os.WriteFile(file, []byte("this is not a database"), 0o600) }},
	} {
		t.Run(name, func(t *testing.T) {
			folder := filepath.Join(t.TempDir(), "a folder?#")
			before := open(t, folder, 1)
			site := indextest.NewSite(t, before)
			site.Put(site.Article("", "snow"))
			oldID, err := before.ID(t.Context())
			require.NoError(t, err)
			require.NoError(t, before.Close())
			if test.harm != nil {
				require.NoError(t, test.harm(filepath.Join(folder, sqliteindex.File)))
			}

			after := open(t, folder, test.version)
			id, err := after.ID(t.Context())
			require.NoError(t, err)
			assert.Equal(t, test.isKept, id == oldID)
			assert.Equal(t, test.isKept, len(indextest.NewSite(t, after).Find("snow")) == 1)
		})
	}
}
