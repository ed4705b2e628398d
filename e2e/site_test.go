package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"madang/cmd/madang/site"
	st "madang/e2e/sitetest"
	"madang/internal/teststores"
)

func TestMigrationsArriveAtTheEntModels(t *testing.T) {
	t.Parallel()
	stores := teststores.New(t)
	if stores.Lot != "" {
		t.Skip("ent cannot inspect a sharded keyspace")
	}
	for _, subgraph := range site.Subgraphs(site.Settings{}, site.Environment{}) {
		if subgraph.Database != nil {
			missing, err := stores.OpenSQL(t, subgraph.Name, *subgraph.Database).Missing(t.Context(), subgraph.Database.Tables)
			require.NoError(t, err)
			assert.Empty(t, missing, "%s needs a migration: go run ./cmd/newmigration NAME", subgraph.Name)
		}
	}
}

func TestEachMigrationBearsRunningAgainAfterAKillThatLeftItUnrecorded(t *testing.T) {
	t.Parallel()
	stores := teststores.New(t)
	if stores.MySQL == "" || stores.Lot != "" {
		t.Skip("needs plain MySQL: SQLite rolls back a migration that is cut short, and Vitess keeps the record on each shard")
	}
	for _, subgraph := range site.Subgraphs(site.Settings{}, site.Environment{}) {
		if subgraph.Database != nil {
			stores.OpenSQL(t, subgraph.Name, *subgraph.Database)
			stores.Tables(t, subgraph.Name).Exec("DELETE FROM goose_db_version WHERE version_id > 0")
			missing, err := stores.OpenSQL(t, subgraph.Name, *subgraph.Database).Missing(t.Context(), subgraph.Database.Tables)
			require.NoError(t, err)
			assert.Empty(t, missing, subgraph.Name)
		}
	}
}

func TestPlaygroundExamplesRunInOrderOnANewSite(t *testing.T) {
	t.Parallel()
	visitor, carried := st.Start(t).Guest(), st.Vars{"handle": "newcomer", "password": "open the gate"}
	examples, err := filepath.Glob("../web/playground/examples/*.graphql")
	require.NoError(t, err)
	require.NotEmpty(t, examples)

	for _, example := range examples {
		source, err := os.ReadFile(example)
		require.NoError(t, err)
		var response gjson.Result
		if operation := string(source); strings.Contains(operation, "\nsubscription ") {
			response = visitor.Subscribe(operation, carried).Next()
		} else {
			response = visitor.Send(operation, carried)
		}
		require.Empty(t, response.Get("errors").Raw, example)
		require.True(t, response.Get("data").IsObject(), example)

		// The playground carries these from one example to the next.
		if token := response.Get("@dig:token|0"); token.Exists() {
			visitor.Token = token.Str
		}
		for _, name := range []string{"board", "article", "comment"} {
			if id := response.Get("@dig:" + name + ".id|0"); id.Exists() {
				carried[name+"Id"] = id.Str
			}
		}
	}
}
