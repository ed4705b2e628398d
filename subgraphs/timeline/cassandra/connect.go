package cassandra

import (
	"context"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"time"

	gocql "github.com/apache/cassandra-gocql-driver/v2"
)

const (
	connectTimeout    = 2 * time.Second
	reconnectInterval = 500 * time.Millisecond
	// schemaTimeout is for one statement of a migration, which waits for every node's disk.
	schemaTimeout = 30 * time.Second
)

// cluster is Settings, checked and in the driver's terms.
type cluster struct {
	addresses   []string
	replication string
	consistency gocql.Consistency
	datacenter  string
	credentials gocql.Authenticator
	tls         *gocql.SslOptions
}

// connect takes two sessions, as the one that serves needs the keyspace to exist, and is too
// impatient to create it.
func connect(ctx context.Context, c cluster, keyspace string, log *slog.Logger) (*client, error) {
	admin, err := c.adminConfig(log).CreateSession()
	if err != nil {
		return nil, err
	}
	defer admin.Close()
	if err := c.checkDatacenter(admin.GetHosts()); err != nil {
		return nil, err
	}
	if err := (schema{session: admin, keyspace: keyspace}).migrate(ctx, c.replication); err != nil {
		return nil, err
	}
	placement := newPlacement(keyspace)
	session, err := c.servingConfig(placement, log).CreateSession()
	if err != nil {
		return nil, err
	}
	return &client{session: session, placement: placement, log: log}, nil
}

func (c cluster) baseConfig(log *slog.Logger) *gocql.ClusterConfig {
	config := gocql.NewCluster(c.addresses...)
	config.ProtoVersion = 4 // Saves a connection for negotiating; nothing here needs version 5.
	config.Consistency = c.consistency
	config.Authenticator = c.credentials
	config.SslOpts = c.tls
	config.ConnectTimeout = connectTimeout
	config.DefaultIdempotence = true
	config.Logger = driverLog{log}
	return config
}

func (c cluster) adminConfig(log *slog.Logger) *gocql.ClusterConfig {
	config := c.baseConfig(log)
	config.Timeout, config.MaxWaitSchemaAgreement = schemaTimeout, schemaTimeout
	config.NumConns = 1
	config.Metadata.CacheMode = gocql.Disabled
	return config
}

func (c cluster) servingConfig(placement placement, log *slog.Logger) *gocql.ClusterConfig {
	config := c.baseConfig(log)
	config.Keyspace = placement.keyspace
	config.Timeout = attemptTimeout
	config.RetryPolicy = &gocql.SimpleRetryPolicy{NumRetries: 1} // On another node, if there is one.
	config.ReconnectInterval = reconnectInterval
	config.ReconnectionPolicy = &gocql.ConstantReconnectionPolicy{MaxRetries: 1}
	config.Metadata.CacheMode = gocql.KeyspaceOnly // All that routing needs.
	config.PoolConfig.HostSelectionPolicy = placement.policy
	if c.datacenter != "" {
		// A filter and not a preference: falling back on a remote node would move LOCAL_QUORUM to
		// replicas that may not have the latest writes.
		config.HostFilter = gocql.DataCenterHostFilter(c.datacenter)
	}
	return config
}

func (c cluster) checkDatacenter(nodes []*gocql.HostInfo) error {
	var names []string
	for _, node := range nodes {
		names = append(names, node.DataCenter())
	}
	slices.Sort(names)
	names = slices.Compact(names)
	switch {
	case c.datacenter != "" && !slices.Contains(names, c.datacenter):
		return fmt.Errorf("--cassandra-datacenter is %q, but the cluster has only %s", c.datacenter, strings.Join(names, ", "))
	case c.datacenter == "" && len(names) > 1 && c.consistency == gocql.LocalQuorum:
		return fmt.Errorf("LOCAL_QUORUM needs --cassandra-datacenter to choose among %s", strings.Join(names, ", "))
	}
	return nil
}
