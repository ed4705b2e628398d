package upgrade

import (
	"context"
	"database/sql"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/go-sql-driver/mysql"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"madang/deploy/vitess"
	"madang/e2e/fleet"
	st "madang/e2e/sitetest"
	"madang/internal/store/sqldb"
	"madang/internal/teststores"
)

const notReady = "Vitess is not ready for this version"

// takeVitessBack makes a lot of keyspaces what a site of the release starts with: that release's VSchemas, and
// no tables. A subgraph that was added since has shards and no VSchema.
func takeVitessBack(t *testing.T, stores teststores.Stores, release released) {
	resetKeyspaces(t, stores, func(subgraph string) string {
		vschema, err := os.ReadFile(filepath.Join(release.checkout, "deploy", "vitess", subgraph+".json"))
		if os.IsNotExist(err) {
			return "{}"
		}
		require.NoError(t, err)
		return string(vschema)
	})
}

// resetKeyspaces drops the lot's tables and applies VSchemas. It leaves this version's for the next test.
func resetKeyspaces(t *testing.T, stores teststores.Stores, vschemaOf func(subgraph string) string) {
	reset := func(vschemaOf func(subgraph string) string) {
		for _, subgraph := range subgraphs {
			if subgraph.Database == nil {
				continue
			}
			applyVSchema(t, stores.Lot+"_"+subgraph.Name, vschemaOf(subgraph.Name))
			for _, shard := range databasesOf(t, stores, subgraph.Name) {
				for _, table := range firstColumn(t, shard, "SHOW TABLES") {
					_, err := shard.ExecContext(context.WithoutCancel(t.Context()), "DROP TABLE `"+table+"`")
					require.NoError(t, err)
				}
			}
		}
	}
	t.Cleanup(func() { reset(func(subgraph string) string { return ownVSchema(t, subgraph) }) })
	reset(vschemaOf)
}

func ownVSchema(t *testing.T, subgraph string) string {
	vschema, err := vitess.VSchema(subgraph)
	require.NoError(t, err)
	return string(vschema)
}

func applyVSchema(t *testing.T, keyspace, vschema string) {
	runAsOperator(t, "vtctldclient ApplyVSchema --vschema '"+vschema+"' "+keyspace)
}

// runAsOperator gives lines to a shell in which vtctldclient leads to the test's Vitess.
func runAsOperator(t *testing.T, lines string) {
	const client = `vtctldclient() { "$MADANG_TEST_VTCTLDCLIENT" --server "$MADANG_TEST_VTCTLD" "$@"; }`
	output, err := exec.CommandContext(context.WithoutCancel(t.Context()), "sh", "-ec", client+"\n"+lines).CombinedOutput()
	require.NoError(t, err, "%s\n%s", lines, output)
}

// followVitessSteps has migrate refuse, and runs what it prints.
func followVitessSteps(t *testing.T, run runner) {
	output, ok := run("migrate")
	require.False(t, ok, output)
	refusal, steps, _ := strings.Cut(output, "\n")
	require.Contains(t, refusal, notReady)
	require.NotEmpty(t, steps, refusal)
	t.Log(output)
	runAsOperator(t, steps)
	st.Eventually(t, func(t *assert.CollectT) { // vtgate hears of a new VSchema a moment later.
		output, _ := run("migrate")
		assert.NotContains(t, output, notReady)
	})
}

// databasesOf connects to a subgraph's database, or on Vitess to each of its shards. There is none before
// the subgraph's first migration.
func databasesOf(t *testing.T, stores teststores.Stores, subgraph string) (databases []*sql.DB) {
	config, err := mysql.ParseDSN(stores.DSN(subgraph))
	require.NoError(t, err)
	name := config.DBName
	open := func(database string) *sql.DB {
		config.DBName = database
		db, err := sql.Open("mysql", config.FormatDSN())
		require.NoError(t, err)
		t.Cleanup(func() { require.NoError(t, db.Close()) })
		return db
	}
	if stores.Lot == "" {
		if slices.Contains(firstColumn(t, open(""), "SHOW DATABASES"), name) {
			return []*sql.DB{open(name)}
		}
		return nil
	}
	for _, path := range firstColumn(t, open(""), "SHOW VITESS_SHARDS") {
		if shard, isOurs := strings.CutPrefix(path, name+"/"); isOurs {
			databases = append(databases, open(name+":"+shard))
		}
	}
	return databases
}

// firstColumn also works in a cleanup, when the test's context has ended.
func firstColumn(t *testing.T, db *sql.DB, query string) (values []string) {
	db.SetMaxIdleConns(0) // The tests hold many of these pools, on a server that others share.
	rows, err := db.QueryContext(context.WithoutCancel(t.Context()), query)
	require.NoError(t, err)
	defer rows.Close()
	for rows.Next() {
		values = append(values, "")
		require.NoError(t, rows.Scan(&values[len(values)-1]))
	}
	require.NoError(t, rows.Err())
	return values
}

func onVitess(t *testing.T) teststores.Stores {
	skipUnlessAsked(t)
	stores := teststores.New(t)
	if stores.Lot == "" {
		t.Skip("it needs Vitess")
	}
	return stores
}

func TestMigrateJudgesEachKindOfKeyspace(t *testing.T) {
	stores := onVitess(t)
	resetKeyspaces(t, stores, func(subgraph string) string { return ownVSchema(t, subgraph) })
	run := fleet.New(t, stores).Run
	keyspace, own := stores.Lot+"_view", ownVSchema(t, "view")
	withoutCounts := strings.Replace(own, `"view_counts"`, `"other"`, 1)
	comesToSay := func(want string) (output string) {
		st.Eventually(t, func(t *assert.CollectT) {
			output, _ = run("migrate", "like", "view")
			assert.Contains(t, output, want)
		})
		return output
	}

	for _, keyspaceWith := range []struct {
		vschema, refusal string
		hasCommand       bool
	}{
		{"{}", keyspace + " has several shards and no VSchema", true},
		{withoutCounts, "the VSchema of " + keyspace + " lacks view_counts. ", true},
		{strings.Replace(withoutCounts, "xxhash", "hash", 1), "lacks view_counts (it has vindexes of its own", false},
		{strings.Replace(own, `"shard_key"`, `"lane"`, 1), keyspace + ".outbox is sharded by lane, and must be by shard_key", false},
	} {
		applyVSchema(t, keyspace, keyspaceWith.vschema)
		assert.Equal(t, keyspaceWith.hasCommand, strings.Contains(comesToSay(keyspaceWith.refusal), "\nvtctldclient ApplyVSchema"), keyspaceWith.refusal)
		assert.Empty(t, firstColumn(t, databasesOf(t, stores, "like")[0], "SHOW TABLES"), "a keyspace that is ready waits for the others")
	}

	applyVSchema(t, keyspace, strings.Replace(own, "xxhash", "hash", 1))
	comesToSay("view is up to date")

	output, _ := run("migrate", "view", "--mysql", strings.TrimSuffix(stores.MySQL, stores.Lot)+"nowhere")
	assert.Contains(t, output, "there is no keyspace nowhere_view")
	assert.Regexp(t, "\nvtctldclient CreateKeyspace nowhere_view\nvtctldclient ApplyVSchema --vschema '.*view_counts.*' nowhere_view\n", output)
}

func TestKeyspaceOfOneShardNeedsNoVSchema(t *testing.T) {
	stores := onVitess(t)
	config, err := mysql.ParseDSN(stores.MySQL)
	require.NoError(t, err)
	// The accounts' keyspace is the one with a single shard.
	gap, err := sqldb.CheckKeyspace(t.Context(), sqldb.Server{Config: config}, stores.Lot+"_account", []byte(ownVSchema(t, "article")))
	require.NoError(t, err)
	assert.Nil(t, gap)
}

// Building an index on a large table takes far longer than any statement of a running site may.
func TestKeyspaceMigrationOutlastsTheUsualTimeouts(t *testing.T) {
	stores := onVitess(t)
	resetKeyspaces(t, stores, func(subgraph string) string { return ownVSchema(t, subgraph) })
	stores.MySQL += "?readTimeout=10s"
	// A tablet's default limit is 30 s.
	const slow = "-- +goose Up\nCREATE TABLE slow AS SELECT SLEEP(40) AS slept;\n"
	stores.OpenSQL(t, "account", sqldb.Schema{Migrations: fstest.MapFS{"migrations/mysql/0001_slow.sql": {Data: []byte(slow)}}})
}
