package site

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/go-sql-driver/mysql"

	"madang/internal/admin/identity"
	"madang/internal/host"
	"madang/internal/store"
	"madang/internal/store/sqldb"
)

func (s Settings) mysqlOf(subgraph string) string { return cmp.Or(s.MySQLFor[subgraph], s.MySQL) }

const maxLoggedStatement = 500

// database is a subgraph's open database, with its stamps.
type database struct {
	*identity.Database
	sql      *sqldb.DB
	external *host.ExternalStore
}

// database is nil if this process does not have the subgraph's.
func (s *Site) database(subgraph string) *database {
	for i, db := range s.databases {
		if db.Subgraph == subgraph {
			return &s.databases[i]
		}
	}
	return nil
}

func (s *Site) openDatabases(ctx context.Context) error {
	s.databases = nil
	for _, subgraph := range s.share.local {
		if subgraph.Database == nil {
			continue
		}
		schema := *subgraph.Database
		schema.AsIs, schema.ForImport = s.isCommand, store.IsImporter(ctx)
		db, err := s.settings.OpenDatabase(ctx, subgraph.Name, schema)
		if err != nil {
			return err
		}
		s.onClose(db.Close)
		db.Observe = s.observer(subgraph.Name)
		stamps := identity.NewDatabase(subgraph.Name, s.settings.nameOf(subgraph.Name), db)
		stamps.Derived = subgraph.IsDerived
		s.databases = append(s.databases, database{stamps, db, subgraph.External})
	}
	return nil
}

func (s *Site) observer(subgraph string) sqldb.Observer {
	log := s.env.Log.With("subgraph", subgraph)
	slow := s.settings.Slow
	return func(ctx context.Context, statement string, took time.Duration) {
		if took > slow {
			log.WarnContext(ctx, "slow query", "statement", statement[:min(len(statement), maxLoggedStatement)], "took", took)
		}
		if s.env.ObserveSQL != nil {
			s.env.ObserveSQL(subgraph, statement)
		}
	}
}

// nameOf is what a message calls a database that could be opened.
func (s Settings) nameOf(subgraph string) string {
	if config, err := mysql.ParseDSN(s.mysqlOf(subgraph)); s.mysqlOf(subgraph) != "" && err == nil {
		return "the MySQL database " + cmp.Or(config.DBName, s.Namespace) + "_" + subgraph
	}
	return "the database " + s.fileOf(subgraph)
}

// OpenDatabase opens one subgraph's database, and migrates it unless the schema says not to.
func (s Settings) OpenDatabase(ctx context.Context, subgraph string, schema sqldb.Schema) (*sqldb.DB, error) {
	if s.mysqlOf(subgraph) == "" {
		file := s.fileOf(subgraph)
		if schema.AsIs && !exists(file) {
			return nil, fmt.Errorf("cannot use the database %s: %w", file, sqldb.ErrAbsent)
		}
		createPrivately(file)
		db, err := sqldb.OpenSQLite(ctx, file, schema)
		if err != nil {
			return nil, fmt.Errorf("cannot use the database %s: %w", file, err)
		}
		return db, nil
	}
	server, name, err := s.locateMySQL(subgraph)
	if err != nil {
		return nil, err
	}
	db, err := sqldb.OpenMySQL(ctx, server, name, schema)
	if err != nil {
		return nil, mysqlFailed(name, err)
	}
	return db, nil
}

// locateMySQL finds the server and the name of a subgraph's database.
func (s Settings) locateMySQL(subgraph string) (server sqldb.Server, name string, err error) {
	config, err := mysql.ParseDSN(s.mysqlOf(subgraph))
	if err != nil {
		return server, "", fmt.Errorf("--mysql must look like user:password@tcp(host:3306)/: %w", err)
	}
	config.Timeout = cmp.Or(config.Timeout, s.MySQLTimeout)
	return sqldb.Server{Config: config, Connections: s.MySQLConnections}, cmp.Or(config.DBName, s.Namespace) + "_" + subgraph, s.secure(config.TLS)
}

func mysqlFailed(name string, err error) error {
	return fmt.Errorf("cannot use the MySQL database %s: %w", name, err)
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
		folder, err := s.holdFolder(ctx, mine)
		if err != nil {
			return err
		}
		defer folder.Close()
	}
	if err := s.checkUpgrade(ctx, mine); err != nil {
		return err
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
		if subgraph.External != nil && subgraph.External.InUse {
			store, err := subgraph.External.Open(ctx, env.Log)
			if err != nil {
				return err
			}
			store.Close()
		}
		done(subgraph.Name)
	}
	return nil
}
