package vitess_test

import (
	"encoding/json"
	"maps"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"madang/cmd/madang/site"
	"madang/deploy/vitess"
	"madang/internal/store/sqldb"
)

func TestVSchemasPlaceEveryTable(t *testing.T) {
	var wantedFiles []string
	for _, subgraph := range site.Subgraphs(site.Settings{}, site.Environment{}) {
		if subgraph.Database == nil {
			continue
		}
		wantedFiles = append(wantedFiles, subgraph.Name+".json")
		text, err := vitess.VSchema(subgraph.Name)
		require.NoError(t, err)
		assert.NotContains(t, string(text), "'", "migrate prints the VSchema of %s between single quotes", subgraph.Name)
		var vschema sqldb.VSchema
		require.NoError(t, json.Unmarshal(text, &vschema))
		if !vschema.Sharded {
			assert.Empty(t, vschema.Tables, "%s is not sharded", subgraph.Name)
			continue
		}
		var tables []string
		for _, table := range subgraph.Database.Tables {
			tables = append(tables, table.Name)
			name := subgraph.Name + "." + table.Name
			if keys := vschema.Tables[table.Name].Keys; assert.Len(t, keys, 1, "the column vindexes of %s", name) {
				assert.True(t, table.HasColumn(keys[0].Column), "%s has no column %s", name, keys[0].Column)
				assert.Contains(t, vschema.Vindexes, keys[0].Vindex, name)
			}
		}
		assert.ElementsMatch(t, tables, slices.Collect(maps.Keys(vschema.Tables)), subgraph.Name)
	}
	files, err := filepath.Glob("*.json")
	require.NoError(t, err)
	assert.ElementsMatch(t, wantedFiles, files)
}
