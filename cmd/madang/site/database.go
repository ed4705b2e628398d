package site

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/go-sql-driver/mysql"

	"madang/internal/clock"
	"madang/internal/embedded"
	"madang/internal/sqldb"
	"madang/subgraphs/timeline/cassandra"
)

func (s Settings) mysqlOf(subgraph string) string { return cmp.Or(s.MySQLFor[subgraph], s.MySQL) }

// OpenDatabase opens one subgraph's database, and migrates it.
func (s Settings) OpenDatabase(ctx context.Context, subgraph string, schema sqldb.Schema) (*sqldb.DB, error) {
	if s.mysqlOf(subgraph) == "" {
		file := filepath.Join(s.Data, subgraph+".db")
		db, err := sqldb.OpenSQLite(ctx, file, schema)
		if err != nil {
			return nil, fmt.Errorf("cannot use the database %s: %w", file, err)
		}
		return db, nil
	}
	config, err := mysql.ParseDSN(s.mysqlOf(subgraph))
	if err != nil {
		return nil, fmt.Errorf("--mysql must look like user:password@tcp(host:3306)/: %w", err)
	}
	if err := s.secure(config.TLS); err != nil {
		return nil, err
	}
	config.Timeout = cmp.Or(config.Timeout, s.MySQLTimeout)
	name := cmp.Or(config.DBName, s.Namespace) + "_" + subgraph
	db, err := sqldb.OpenMySQL(ctx, sqldb.Server{Config: config, Connections: s.MySQLConnections}, name, schema)
	if err != nil {
		return nil, fmt.Errorf("cannot use the MySQL database %s: %w", name, err)
	}
	return db, nil
}

// Migrate brings the stores of the named subgraphs, or of all, up to this version.
func Migrate(ctx context.Context, s Settings, env Environment, done func(subgraph string), subgraphs ...string) error {
	if err := s.check(); err != nil {
		return err
	}
	mine, err := shareOf(Subgraphs(s, env), subgraphs)
	if err != nil {
		return err
	}
	if slices.Contains(mine.embeddedStores(s), "--mysql") {
		folder, err := embedded.HoldFolder(s.Data)
		if err != nil {
			return err
		}
		defer folder.Close()
	}
	for _, subgraph := range mine.local {
		if subgraph.Database == nil {
			continue
		}
		db, err := s.OpenDatabase(ctx, subgraph.Name, *subgraph.Database)
		if err != nil {
			return err
		}
		if err := db.Close(); err != nil {
			return err
		}
		if t := s.timelines(); subgraph.Name == "timeline" && len(t.Cassandra.Hosts) > 0 {
			keyspace, err := cassandra.Open(ctx, t.Cassandra, t.Keyspace, t.Retention, clock.System, env.Log)
			if err != nil {
				return fmt.Errorf("cannot use Cassandra: %w", err)
			}
			keyspace.Close()
		}
		done(subgraph.Name)
	}
	return nil
}
