package sqldb

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"strings"
	"time"

	"entgo.io/ent/dialect"
	"github.com/go-sql-driver/mysql"

	"madang/internal/breaker"
)

const (
	defaultConnections = 16
	dialTimeout        = 3 * time.Second
	// silenceTimeout outlasts the 50 seconds that MySQL lets a statement wait for a lock.
	silenceTimeout = time.Minute
	// connectionLifetime moves even a connection that only reads to the server that the address now leads to.
	connectionLifetime = time.Minute
)

// Error numbers of the MySQL server.
const (
	errUnknownDatabase = 1049
	errNoSuchTable     = 1146
	errDeadlock        = 1213
)

// Server is a MySQL server, or a Vitess gateway.
type Server struct {
	*mysql.Config
	// Connections is the size of the pool, if not the default.
	Connections int
}

func (s Server) config() *mysql.Config {
	config := s.Clone()
	config.ParseTime, config.Loc = true, time.UTC
	config.InterpolateParams = true // One round trip for a statement, not three.
	config.ClientFoundRows = true   // Count the rows that an update matches, as SQLite does.
	config.Timeout = cmp.Or(config.Timeout, dialTimeout)
	config.Logger = &mysql.NopLogger{} // Whatever it would print, it also returns.
	if config.Params == nil {
		config.Params = map[string]string{}
	}
	config.Params["transaction_isolation"] = "'READ-COMMITTED'"
	return config
}

// OpenMySQL opens or creates the named database on a server, and migrates it.
func OpenMySQL(ctx context.Context, server Server, name string, schema Schema) (*DB, error) {
	if err := prepareDatabase(ctx, server.config(), name, schema); err != nil {
		return nil, err
	}
	db, err := ConnectMySQL(server, name)
	if err != nil {
		return nil, err
	}
	// A keyspace of one shard counts as sharded, since it can be split while the site runs.
	onVitess, err := isVitess(ctx, db.pings)
	if err != nil {
		return nil, errors.Join(err, db.Close())
	}
	db.isWhole = !onVitess
	return db, nil
}

// ConnectMySQL takes a database as it is, at any version. If there is none, its queries fail: see IsMissing.
func ConnectMySQL(server Server, name string) (*DB, error) {
	config := server.config()
	// The driver watches no context during COMMIT and ROLLBACK, so only these end the wait for a
	// server that has gone silent.
	config.ReadTimeout = cmp.Or(config.ReadTimeout, silenceTimeout)
	config.WriteTimeout = cmp.Or(config.WriteTimeout, silenceTimeout)
	// A failover leaves the old primary up, but read-only. This closes a connection whose write it refuses.
	// It also hides the server's message, so the migrations go without it.
	config.RejectReadOnly = true
	pool, err := mysqlPool(config, name, cmp.Or(server.Connections, defaultConnections))
	if err != nil {
		return nil, err
	}
	pings, err := mysqlPool(config, name, 1)
	if err != nil {
		return nil, errors.Join(err, pool.Close())
	}
	config.ReadTimeout = migrationTimeout
	definers, err := mysqlPool(config, name, 1)
	if err != nil {
		return nil, errors.Join(err, pool.Close(), pings.Close())
	}
	return &DB{dialect: dialect.MySQL, readers: pool, writers: pool, definers: definers, pings: pings, breaker: breaker.New(breaker.Policy{OnlyTimeouts: true})}, nil
}

func mysqlPool(config *mysql.Config, database string, size int) (*sql.DB, error) {
	config = config.Clone()
	config.DBName = database
	connector, err := mysql.NewConnector(config)
	if err != nil {
		return nil, err
	}
	pool := sql.OpenDB(connector)
	pool.SetMaxOpenConns(size)
	pool.SetMaxIdleConns(size)
	pool.SetConnMaxLifetime(connectionLifetime)
	return pool, nil
}

func mysqlErrorNumber(err error) uint16 {
	if failure, ok := errors.AsType[*mysql.MySQLError](err); ok {
		return failure.Number
	}
	return 0
}

func isDeadlock(err error) bool { return mysqlErrorNumber(err) == errDeadlock }

// IsMissing reports whether a statement failed because MySQL has no such database or table.
func IsMissing(err error) bool {
	number := mysqlErrorNumber(err)
	return number == errUnknownDatabase || number == errNoSuchTable
}

func quote(name string) string { return "`" + strings.ReplaceAll(name, "`", "``") + "`" }
