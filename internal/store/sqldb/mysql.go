package sqldb

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"strings"
	"time"

	"entgo.io/ent/dialect"
	"github.com/go-sql-driver/mysql"

	"madang/internal/breaker"
)

const (
	defaultConnections = 16
	// preparingConnections is one that holds the migration lock, and one that works.
	preparingConnections = 2
	dialTimeout          = 3 * time.Second
	// silenceTimeout outlasts the 50 seconds that MySQL lets a statement wait for a lock.
	silenceTimeout = time.Minute
	// connectionLifetime moves even a connection that only reads to the server that the address now leads to.
	connectionLifetime = time.Minute
	// migrationLockSeconds is how long a process waits for another one's migration.
	migrationLockSeconds = 600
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
	return ConnectMySQL(server, name)
}

// ConnectMySQL takes a database as it is, at any version. If there is none, its queries fail: see IsMissing.
func ConnectMySQL(server Server, name string) (*DB, error) {
	config := server.config()
	// The driver watches no context during COMMIT and ROLLBACK, so only these end the wait for a
	// server that has gone silent. They come after the migrations, which may take much longer.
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
	return &DB{dialect: dialect.MySQL, readers: pool, writers: pool, pings: pings, breaker: breaker.New(breaker.Policy{OnlyTimeouts: true})}, nil
}

func prepareDatabase(ctx context.Context, config *mysql.Config, name string, schema Schema) error {
	pool, err := mysqlPool(config, name, preparingConnections)
	if err != nil {
		return err
	}
	// Trying first lets a user who may not create databases work with ones made for it.
	err = pool.PingContext(ctx)
	if mysqlErrorNumber(err) == errUnknownDatabase {
		if schema.AsIs {
			err = ErrAbsent
		} else {
			err = createDatabase(ctx, config, name)
		}
	}
	if err == nil {
		err = migrateUnderLock(ctx, config, pool, name, schema)
	}
	return errors.Join(err, pool.Close())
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

func createDatabase(ctx context.Context, config *mysql.Config, name string) error {
	server, err := mysqlPool(config, "", 1)
	if err != nil {
		return err
	}
	_, err = server.ExecContext(ctx, "CREATE DATABASE IF NOT EXISTS "+quote(name)+" CHARACTER SET utf8mb4 COLLATE utf8mb4_bin")
	return errors.Join(err, server.Close())
}

// migrateUnderLock holds a named lock, because processes that start together would otherwise both migrate.
func migrateUnderLock(ctx context.Context, config *mysql.Config, pool *sql.DB, name string, schema Schema) error {
	targets, err := migrationTargets(ctx, pool, name)
	if err != nil {
		return err
	}
	holder, err := pool.Conn(ctx)
	if err != nil {
		return err
	}
	defer holder.Close()
	var locked bool
	if err := holder.QueryRowContext(ctx, "SELECT GET_LOCK(?, ?)", name, migrationLockSeconds).Scan(&locked); err != nil {
		return err
	}
	if !locked {
		return fmt.Errorf("another process has been migrating %s for %d seconds", name, migrationLockSeconds)
	}
	for _, target := range targets {
		if err = migrateTarget(ctx, config, target, schema); err != nil {
			break
		}
	}
	_, releaseErr := holder.ExecContext(ctx, "SELECT RELEASE_LOCK(?)", name)
	return cmp.Or(err, releaseErr)
}

func migrateTarget(ctx context.Context, config *mysql.Config, target string, schema Schema) error {
	pool, err := mysqlPool(config, target, preparingConnections)
	if err != nil {
		return err
	}
	return errors.Join(schema.migrate(ctx, dialect.MySQL, pool), pool.Close())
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
