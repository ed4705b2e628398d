package cassandra

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"madang/contract/event"
	"madang/internal/clock"
	"madang/internal/fault"
	"madang/internal/ids"
	"madang/internal/teststores"
	"madang/subgraphs/timeline/rows"
	"madang/subgraphs/timeline/rows/rowstest"
)

const (
	year           = 365 * day
	author, reader = ids.ID(1), ids.ID(2)
)

var firstPage = rows.Range{Limit: 10}

// fixture is a keyspace of one test's own, on the real server.
type fixture struct {
	teststores.Stores
	settings Settings
	keyspace string
	keep     time.Duration
	now      clock.Clock
}

func newFixture(t *testing.T) *fixture {
	stores := teststores.New(t)
	if stores.Cassandra == "" {
		t.Skip("needs a real Cassandra: set MADANG_TEST_CASSANDRA, as scripts/servers env does")
	}
	return &fixture{
		Stores: stores, settings: Settings{Hosts: []string{stores.Cassandra}},
		keyspace: stores.Namespace + "_timeline", keep: year, now: clock.System,
	}
}

func (f *fixture) tryOpen(t *testing.T) (*Store, error) {
	store, err := Open(t.Context(), f.settings, f.keyspace, f.keep, f.now, teststores.Log(t))
	if err == nil {
		t.Cleanup(store.Close)
	}
	return store, err
}

func (f *fixture) open(t *testing.T) *Store {
	store, err := f.tryOpen(t)
	require.NoError(t, err)
	return store
}

func entryAt(t time.Time) rows.Entry {
	return rows.Entry{Article: event.ArticleRef{ID: ids.FirstAt(t), Board: 3}, Author: author}
}

// requireRoundTrip writes an entry that is newer than all before it to both lists, and reads it back.
func requireRoundTrip(t *testing.T, store *Store, entry rows.Entry) {
	t.Helper()
	require.NoError(t, store.AddPosts(t.Context(), entry))
	require.NoError(t, store.Deliver(t.Context(), []ids.ID{reader}, []rows.Entry{entry}))
	posts, err := store.Posts(t.Context(), author, rows.Range{Limit: 1})
	require.NoError(t, err)
	home, err := store.Home(t.Context(), reader, rows.Range{Limit: 1})
	require.NoError(t, err)
	require.Equal(t, []rows.Entry{entry}, posts)
	require.Equal(t, []rows.Entry{entry}, home)
}

func TestContract(t *testing.T) {
	rowstest.Run(t, func(t *testing.T, retention time.Duration, now clock.Clock) rows.Store {
		f := newFixture(t)
		f.keep, f.now = retention, now
		return f.open(t)
	})
}

func TestEveryConsistencyLevelReadsItsWrites(t *testing.T) {
	f := newFixture(t)
	for _, level := range []string{"ONE", "QUORUM", "LOCAL_QUORUM", "ALL"} {
		f.settings.Consistency = level
		requireRoundTrip(t, f.open(t), entryAt(time.Now()))
	}
}

func TestOnlyLevelOneSurvivesMissingReplicas(t *testing.T) {
	f := newFixture(t)
	stores := map[string]*Store{}
	for level := range levels {
		f.settings.Consistency = level
		stores[level] = f.open(t)
	}
	// The lone node is now one of three replicas.
	alter := "ALTER KEYSPACE " + f.keyspace + " WITH replication = {'class': 'NetworkTopologyStrategy', 'datacenter1': 3}"
	require.NoError(t, f.OpenCassandra(t).Query(alter).ExecContext(t.Context()))

	for level, store := range stores {
		if level == "ONE" {
			requireRoundTrip(t, store, entryAt(time.Now()))
			continue
		}
		err := store.AddPosts(t.Context(), entryAt(time.Now()))
		require.True(t, fault.Is(err, fault.Unavailable), "%s: %v", level, err)
		require.ErrorContains(t, err, "level "+level)
		_, err = store.Home(t.Context(), reader, firstPage)
		require.True(t, fault.Is(err, fault.Unavailable), "%s: %v", level, err)
	}
}

func TestIndexEntryIsWrittenOnce(t *testing.T) {
	f := newFixture(t)
	store, session, entry := f.open(t), f.OpenCassandra(t), entryAt(time.Now())
	requireRoundTrip(t, store, entry)
	// Taken away behind the store's back, an entry that is written again would show.
	require.NoError(t, session.Query("DELETE FROM "+f.keyspace+".home_buckets WHERE owner = ?", int64(reader)).ExecContext(t.Context()))
	entry.Article.ID++
	require.NoError(t, store.Deliver(t.Context(), []ids.ID{reader}, []rows.Entry{entry}))

	var count int
	require.NoError(t, session.Query("SELECT count(*) FROM "+f.keyspace+".home_buckets").ScanContext(t.Context(), &count))
	require.Zero(t, count)
}
