package sitetest

import (
	"database/sql"
	"maps"
	"path/filepath"
	"slices"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"madang/cmd/madang/site"
	"madang/graph"
	"madang/internal/teststores"
)

// Settings is what the site's flags came to.
func (s *Site) Settings() site.Settings { return s.settings }

// Database opens a subgraph's database, for what the API cannot show: that a row is gone, say.
func (s *Site) Database(subgraph string) *sql.DB {
	driver, source := "mysql", s.Stores.DSN(subgraph)
	if s.Stores.MySQL == "" {
		driver, source = "sqlite", filepath.Join(s.Stores.Folder, subgraph+".db")+"?_pragma=busy_timeout(30000)"
	}
	db, err := sql.Open(driver, source)
	require.NoError(s.t, err)
	return db
}

// Exec changes a subgraph's rows behind the site's back. The statement may span shards.
func (s *Site) Exec(subgraph, statement string, args ...any) {
	s.tables(subgraph).Exec(statement, args...)
}

// Rows counts the rows of a table. from may go on with a WHERE clause.
func (s *Site) Rows(subgraph, from string, args ...any) int {
	return s.tables(subgraph).Rows(from, args...)
}

// tables keeps its connections, since Settle polls every database.
func (s *Site) tables(subgraph string) *teststores.Tables {
	tables, ok := s.openTables.Load(subgraph)
	if !ok {
		tables, _ = s.openTables.LoadOrStore(subgraph, s.Stores.Tables(s.t, subgraph))
	}
	return tables.(*teststores.Tables)
}

// Settle waits until every event has been published and handled and every repair has ended, and checks that no
// event was parked.
func (s *Site) Settle() {
	s.t.Helper()
	Eventually(s.t, func(t *assert.CollectT) {
		// Twice, since handling one event may emit another.
		for range 2 {
			for _, subgraph := range site.Subgraphs(s.settings, site.Environment{}) {
				if subgraph.Database != nil {
					require.Zero(t, s.Rows(subgraph.Name, "outbox"), "the outbox of %s", subgraph.Name)
				}
			}
			backlog, err := s.Bus.Backlog(s.t.Context())
			require.NoError(t, err)
			require.Zero(t, backlog, "events in the broker")
			s.requireNoRepairs(t)
		}
	})
	parked, err := s.Bus.Parked(s.t.Context())
	require.NoError(s.t, err)
	require.Zero(s.t, parked, "parked events")
}

func (s *Site) requireNoRepairs(t *assert.CollectT) {
	repairs, err := s.Repairs(s.t.Context())
	require.NoError(t, err)
	require.Empty(t, repairs, "backfills and repairs")
}

// SaveViews moves the clock on to the next write-back, and waits until the article's backup has the
// given count and that has been handled.
func (s *Site) SaveViews(article string, views int) {
	s.t.Helper()
	s.Clock.Advance(5 * time.Second)
	Eventually(s.t, func(t *assert.CollectT) {
		assert.Equal(t, 1, s.Rows("view", "view_counts WHERE id = ? AND views = ?", graph.ParseArticleID(article).ID, views))
	})
	s.Settle()
}

// RedisKeys lists a subgraph's keys.
func (s *Site) RedisKeys(subgraph string) []string {
	require.NotNil(s.t, s.Redis, "the cache is in memory: start the site with StartOnRedis")
	return slices.Concat(slices.Collect(maps.Values(teststores.Keys(s.t, s.Redis, s.Stores.Namespace+":"+subgraph+":*")))...)
}
