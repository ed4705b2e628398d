package sqldb

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"entgo.io/ent/dialect"
	"github.com/go-sql-driver/mysql"

	"madang/internal/worker"
)

const (
	migrationConnections = 2
	// migrationLockSeconds is how long a process waits for another one's migration.
	migrationLockSeconds = 600
	// lockTouchInterval is well within the 30 s after which Vitess ends the idle connection of a lock.
	lockTouchInterval = 5 * time.Second
	// migrationTimeout replaces the limits on a statement. Building an index on a large table takes hours.
	migrationTimeout = 24 * time.Hour
)

// prepareDatabase creates the database if need be, and migrates it.
func prepareDatabase(ctx context.Context, config *mysql.Config, name string, schema Schema) error {
	pool, err := mysqlPool(config, name, 1)
	if err != nil {
		return err
	}
	defer pool.Close()
	// Trying first lets a user who may not create databases work with ones made for it.
	err = pool.PingContext(ctx)
	if mysqlErrorNumber(err) == errUnknownDatabase {
		if schema.AsIs {
			return ErrAbsent
		}
		err = createDatabase(ctx, config, name)
	}
	if err != nil {
		return err
	}
	onVitess, err := isVitess(ctx, pool)
	if err != nil {
		return err
	}
	patient, targets := config.Clone(), []string{name}
	patient.ReadTimeout = migrationTimeout
	if onVitess {
		patient.Params["query_timeout"] = fmt.Sprint(migrationTimeout.Milliseconds())
		// Each shard is migrated by itself. goose's own table is in no VSchema, so vtgate could not route to it.
		if targets, err = shardsOf(ctx, pool, name); err != nil {
			return err
		}
	}
	if len(targets) == 0 {
		return errors.New("there is no such keyspace in Vitess")
	}
	return underLock(ctx, patient, name, func() error {
		for _, target := range targets {
			if err := migrateTarget(ctx, patient, target, schema); err != nil {
				return err
			}
		}
		return nil
	})
}

func createDatabase(ctx context.Context, config *mysql.Config, name string) error {
	server, err := mysqlPool(config, "", 1)
	if err != nil {
		return err
	}
	_, err = server.ExecContext(ctx, "CREATE DATABASE IF NOT EXISTS "+quote(name)+" CHARACTER SET utf8mb4 COLLATE utf8mb4_bin")
	return errors.Join(err, server.Close())
}

// underLock holds a named lock, because processes that start together would otherwise both migrate.
func underLock(ctx context.Context, config *mysql.Config, name string, work func() error) error {
	pool, err := mysqlPool(config, name, 1)
	if err != nil {
		return err
	}
	defer pool.Close()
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
	working, done := context.WithCancel(ctx)
	defer done()
	worker.Repeat(working, lockTouchInterval, func() {
		_, _ = holder.ExecContext(ctx, "SELECT IS_FREE_LOCK(?)", name) // If the lock is lost, releasing it says so.
	})
	err = work()
	_, releaseErr := holder.ExecContext(ctx, "SELECT RELEASE_LOCK(?)", name)
	return cmp.Or(err, releaseErr)
}

func migrateTarget(ctx context.Context, config *mysql.Config, target string, schema Schema) error {
	pool, err := mysqlPool(config, target, migrationConnections)
	if err != nil {
		return err
	}
	return errors.Join(schema.migrate(ctx, dialect.MySQL, pool), pool.Close())
}
