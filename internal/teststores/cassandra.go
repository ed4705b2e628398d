package teststores

import (
	"context"
	"strings"
	"testing"
	"time"

	gocql "github.com/apache/cassandra-gocql-driver/v2"
	"github.com/stretchr/testify/require"
)

// OpenCassandra connects to the server, outside any keyspace, for a test to look behind a store.
func (s Stores) OpenCassandra(t testing.TB) *gocql.Session {
	session := s.dialCassandra(t)
	t.Cleanup(session.Close)
	return session
}

// dialCassandra skips all discovery, because every test pays for it at clean-up.
func (s Stores) dialCassandra(t testing.TB) *gocql.Session {
	config := gocql.NewCluster(s.Cassandra)
	config.ProtoVersion, config.NumConns = 4, 1
	config.DisableInitialHostLookup = true
	config.Metadata.CacheMode = gocql.Disabled
	config.WriteCoalesceWaitTime = 0
	config.Timeout, config.ConnectTimeout = time.Minute, time.Minute
	session, err := config.CreateSession()
	require.NoError(t, err)
	return session
}

func (s Stores) dropKeyspaces(ctx context.Context, t testing.TB) {
	session := s.dialCassandra(t)
	defer session.Close()
	names := session.Query("SELECT keyspace_name FROM system_schema.keyspaces").IterContext(ctx)
	for name := ""; names.Scan(&name); {
		if strings.HasPrefix(name, s.Namespace) {
			require.NoError(t, session.Query("DROP KEYSPACE "+name).ExecContext(ctx))
		}
	}
	require.NoError(t, names.Close())
}
