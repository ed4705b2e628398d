// Package teststores gives a test real, empty stores: the embedded ones, or a private namespace on
// the servers that MADANG_TEST_MYSQL, MADANG_TEST_REDIS, MADANG_TEST_NATS,
// MADANG_TEST_CASSANDRA and MADANG_TEST_OPENSEARCH name.
package teststores

import (
	"context"
	"crypto/rand"
	"database/sql"
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/require"
)

// Stores says where one test's data goes. An empty address means the embedded store.
type Stores struct {
	Namespace, Folder  string
	MySQL, Redis, NATS string
	// Cassandra is a host and port.
	Cassandra string
	// OpenSearch is a URL.
	OpenSearch string
	// Lot starts the names of the keyspaces, if MySQL is Vitess.
	Lot string
}

// DSN names a subgraph's MySQL database.
func (s Stores) DSN(subgraph string) string {
	if s.Lot != "" {
		return s.MySQL + "_" + subgraph
	}
	return s.MySQL + s.Namespace + "_" + subgraph
}

// New reserves a namespace, and empties it when the test ends.
func New(t testing.TB) Stores {
	s := Stores{
		Namespace: "test_" + strings.ToLower(rand.Text()[:12]),
		Folder:    t.TempDir(),
		MySQL:     os.Getenv("MADANG_TEST_MYSQL"),
		Redis:     os.Getenv("MADANG_TEST_REDIS"),
		NATS:      os.Getenv("MADANG_TEST_NATS"),
		Cassandra: os.Getenv("MADANG_TEST_CASSANDRA"),

		OpenSearch: os.Getenv("MADANG_TEST_OPENSEARCH"),
	}
	if lots := strings.Fields(os.Getenv("MADANG_TEST_VITESS_LOTS")); len(lots) > 0 {
		s.Lot = borrowLot(t, s.MySQL, lots)
		s.MySQL += s.Lot
	}
	t.Cleanup(func() {
		ctx := context.WithoutCancel(t.Context())
		if s.MySQL != "" && s.Lot == "" {
			s.dropDatabases(ctx, t)
		}
		if s.Redis != "" {
			client := s.connectRedis(t)
			defer client.Close()
			s.Wipe(t, client)
		}
		if s.NATS != "" {
			s.dropStreams(ctx, t)
		}
		if s.Cassandra != "" {
			s.dropKeyspaces(ctx, t)
		}
		if s.OpenSearch != "" {
			s.DropIndexes(t)
		}
	})
	return s
}

// Wipe deletes the namespace's Redis keys, as a flush would.
func (s Stores) Wipe(t testing.TB, client redis.UniversalClient) {
	ctx := context.WithoutCancel(t.Context())
	for node, keys := range Keys(t, client, s.Namespace+":*") {
		// One step for each node, as a flush is. The script names no key, so it may cross slots.
		require.NoError(t, node.Eval(ctx, "for _, key in ipairs(ARGV) do redis.call('DEL', key) end return 0", nil, keys).Err())
	}
}

// Keys lists the keys that match, on each node that has any.
func Keys(t testing.TB, client redis.UniversalClient, pattern string) map[redis.UniversalClient][]string {
	var mu sync.Mutex
	found := map[redis.UniversalClient][]string{}
	list := func(ctx context.Context, node *redis.Client) error {
		keys, err := node.Keys(ctx, pattern).Result()
		mu.Lock()
		defer mu.Unlock()
		if len(keys) > 0 {
			found[node] = keys
		}
		return err
	}
	ctx := context.WithoutCancel(t.Context())
	if cluster, ok := client.(*redis.ClusterClient); ok {
		require.NoError(t, cluster.ForEachMaster(ctx, list))
	} else {
		require.NoError(t, list(ctx, client.(*redis.Client)))
	}
	return found
}

func (s Stores) dropDatabases(ctx context.Context, t testing.TB) {
	server, err := sql.Open("mysql", s.MySQL)
	require.NoError(t, err)
	defer server.Close()
	var names sql.NullString
	const list = "SELECT GROUP_CONCAT(schema_name) FROM information_schema.schemata WHERE schema_name LIKE ?"
	require.NoError(t, server.QueryRowContext(ctx, list, s.Namespace+"%").Scan(&names))
	for name := range strings.FieldsFuncSeq(names.String, func(r rune) bool { return r == ',' }) {
		_, err := server.ExecContext(ctx, "DROP DATABASE "+name)
		require.NoError(t, err)
	}
}

func (s Stores) dropStreams(ctx context.Context, t testing.TB) {
	conn, err := nats.Connect(s.NATS)
	require.NoError(t, err)
	defer conn.Close()
	js, err := jetstream.New(conn)
	require.NoError(t, err)
	for name := range js.StreamNames(ctx, jetstream.WithStreamListSubject(s.Namespace+".>")).Name() {
		require.NoError(t, js.DeleteStream(ctx, name))
	}
}
