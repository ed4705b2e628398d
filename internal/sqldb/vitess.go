package sqldb

import (
	"context"
	"database/sql"
	"errors"
	"strings"
)

// EachShardAlone lets Vitess commit a statement on each shard that it touches, one by one. With
// --transaction-mode SINGLE it would refuse the statement. To MySQL and SQLite it is a comment.
const EachShardAlone = "/*vt+ MULTI_SHARD_AUTOCOMMIT=1 */"

// acrossShards runs statements that need not be atomic.
type acrossShards struct{ *sql.DB }

func (a acrossShards) ExecContext(ctx context.Context, statement string, args ...any) (sql.Result, error) {
	if verb, rest, _ := strings.Cut(statement, " "); verb == "INSERT" || verb == "UPDATE" || verb == "DELETE" {
		statement = verb + " " + EachShardAlone + " " + rest
	}
	return a.DB.ExecContext(ctx, statement, args...)
}

// migrationTargets is the database itself, or on Vitess each of its shards, since goose's own table
// is in no VSchema.
func migrationTargets(ctx context.Context, pool *sql.DB, database string) (targets []string, err error) {
	var version string
	if err := pool.QueryRowContext(ctx, "SELECT @@version").Scan(&version); err != nil || !strings.Contains(version, "Vitess") {
		return []string{database}, err
	}
	shards, err := pool.QueryContext(ctx, "SHOW VITESS_SHARDS")
	if err != nil {
		return nil, err
	}
	defer shards.Close()
	for shards.Next() {
		var path string
		if err := shards.Scan(&path); err != nil {
			return nil, err
		}
		if keyspace, shard, _ := strings.Cut(path, "/"); keyspace == database {
			targets = append(targets, keyspace+":"+shard)
		}
	}
	if shards.Err() == nil && len(targets) == 0 {
		return nil, errors.New("there is no such keyspace in Vitess")
	}
	return targets, shards.Err()
}
