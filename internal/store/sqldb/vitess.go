package sqldb

import (
	"context"
	"database/sql"
	"errors"
	"strings"

	"entgo.io/ent/dialect"
	"github.com/pressly/goose/v3"
	"github.com/pressly/goose/v3/database"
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
	// Use a single connection, to turn off the pool's retries. The pool would repeat a statement that one
	// shard refused as read-only, though other shards have committed it.
	conn, err := a.Conn(ctx)
	if err != nil {
		return nil, err
	}
	defer conn.Close()
	return conn.ExecContext(ctx, statement, args...)
}

func isVitess(ctx context.Context, pool *sql.DB) (bool, error) {
	var version string
	err := pool.QueryRowContext(ctx, "SELECT @@version").Scan(&version)
	return strings.Contains(version, "Vitess"), err
}

// shardsOf names a keyspace's shards as databases to connect to.
func shardsOf(ctx context.Context, pool *sql.DB, keyspace string) (targets []string, err error) {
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
		if shard, isOurs := strings.CutPrefix(path, keyspace+"/"); isOurs {
			targets = append(targets, keyspace+":"+shard)
		}
	}
	return targets, shards.Err()
}

// versionStore is goose's record of the migrations that have run.
func versionStore(dialectName string) (database.Store, error) {
	store, err := database.NewStore(database.Dialect(dialectName), goose.DefaultTablename)
	if dialectName == dialect.MySQL {
		store = showTablesStore{store}
	}
	return store, err
}

// showTablesStore looks for goose's table with SHOW TABLES. goose itself asks information_schema, where
// Vitess lists a shard's database under another name.
type showTablesStore struct{ database.Store }

func (s showTablesStore) TableExists(ctx context.Context, db database.DBTxConn) (bool, error) {
	err := db.QueryRowContext(ctx, "SHOW TABLES LIKE '"+s.Tablename()+"'").Scan(new(string))
	if errors.Is(err, sql.ErrNoRows) {
		return false, nil
	}
	return err == nil, err
}
