// Package teststores gives a test real, empty stores: the embedded ones, or a private namespace on
// the servers that MADANG_TEST_MYSQL, MADANG_TEST_REDIS, MADANG_TEST_NATS and
// MADANG_TEST_CASSANDRA name.
package teststores

import (
	"context"
	"crypto/rand"
	"database/sql"
	"os"
	"strings"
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
	}
	t.Cleanup(func() {
		ctx := context.WithoutCancel(t.Context())
		if s.MySQL != "" {
			s.dropDatabases(ctx, t)
		}
		if s.Redis != "" {
			client := redis.NewClient(s.redisOptions(t))
			defer client.Close()
			s.Wipe(t, client)
		}
		if s.NATS != "" {
			s.dropStreams(ctx, t)
		}
		if s.Cassandra != "" {
			s.dropKeyspaces(ctx, t)
		}
	})
	return s
}

// Wipe deletes the namespace's Redis keys, as a flush would.
func (s Stores) Wipe(t testing.TB, client redis.UniversalClient) {
	ctx := context.WithoutCancel(t.Context())
	keys, err := client.Keys(ctx, s.Namespace+":*").Result()
	require.NoError(t, err)
	if len(keys) > 0 {
		require.NoError(t, client.Del(ctx, keys...).Err())
	}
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
