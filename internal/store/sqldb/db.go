// Package sqldb opens a subgraph's database, on SQLite or MySQL, so that both behave alike behind
// ent: migrated, durable, with bounded pools and with outages told apart from bugs.
package sqldb

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"time"

	"entgo.io/ent/dialect"
	entsql "entgo.io/ent/dialect/sql"
	"entgo.io/ent/dialect/sql/sqlgraph"
	"github.com/sethvargo/go-retry"

	"madang/internal/breaker"
	"madang/internal/fault"
)

const (
	deadlockRetries   = 8
	firstRetryDelay   = 2 * time.Millisecond
	retryDelayPercent = 50
)

// Observer sees a statement, and how long it took.
type Observer func(ctx context.Context, statement string, took time.Duration)

// DB is an open database.
type DB struct {
	dialect string
	isWhole bool
	// On MySQL these are one pool.
	readers, writers *sql.DB
	// definers may wait for as long as building an index takes. Only an import opens a connection of it.
	definers *sql.DB
	// prepared stands in front of SQLite's readers.
	prepared entsql.ExecQuerier
	// pings never wait behind work, so that a busy database does not pass for a lost one.
	pings   *sql.DB
	breaker *breaker.Breaker
	// Observe, if set before use, sees each statement when it has run. Its values are apart from it.
	Observe Observer
}

// Driver reads outside any transaction.
func (db *DB) Driver() dialect.Driver {
	return db.driver(cmp.Or[entsql.ExecQuerier](db.prepared, db.readers))
}

// Autocommit runs each statement as a transaction of its own, or as one for each shard that it touches.
func (db *DB) Autocommit() dialect.Driver { return db.driver(acrossShards{db.writers}) }

// Transact runs work in a READ COMMITTED transaction, and again from the start if it loses a
// deadlock. So work must have no effect outside the transaction, and makes no network call.
func (db *DB) Transact(ctx context.Context, work func(dialect.Driver) error) error {
	backoff := retry.WithJitterPercent(retryDelayPercent, retry.NewExponential(firstRetryDelay))
	return retry.Do(ctx, retry.WithMaxRetries(deadlockRetries, backoff), func(ctx context.Context) error {
		err := db.transactOnce(ctx, work)
		if isDeadlock(err) || errors.Is(err, errRaced) {
			return retry.RetryableError(err)
		}
		return err
	})
}

func (db *DB) transactOnce(ctx context.Context, work func(dialect.Driver) error) error {
	var tx *sql.Tx
	if err := db.ask(func() (err error) { tx, err = db.writers.BeginTx(ctx, nil); return err }); err != nil {
		return err
	}
	defer tx.Rollback() //nolint:errcheck // It is moot after a commit, and the first error matters more.
	if err := work(db.driver(tx)); err != nil {
		return err
	}
	if err := tx.Commit(); err != nil {
		// The commit may have taken effect. After any other kind of error, a batch would run its requests again.
		return fault.Outage("the database", err)
	}
	return nil
}

// ForUpdate is an ent predicate that locks the selected rows until the transaction ends. SQLite has
// no row locks and needs none, as it runs one write at a time.
func ForUpdate(query *entsql.Selector) {
	if query.Dialect() == dialect.MySQL {
		query.ForUpdate()
	}
}

// ForUpdateSkipLocked is ForUpdate that never waits. It leaves out the rows that another transaction has locked.
func ForUpdateSkipLocked(query *entsql.Selector) {
	if query.Dialect() == dialect.MySQL {
		query.ForUpdate(entsql.WithLockAction(entsql.SkipLocked))
	}
}

var errRaced = errors.New("another transaction inserted the row first")

// RetryIfTaken is for the insert of a row that was just found missing. If another transaction has
// made it since, this one runs again and finds it.
func RetryIfTaken(insert error) error {
	if sqlgraph.IsUniqueConstraintError(insert) {
		return errors.Join(errRaced, insert)
	}
	return insert
}

// Ping asks whether the database answers.
func (db *DB) Ping(ctx context.Context) error { return db.pings.PingContext(ctx) }

// Pool says how many connections that can write are in use, and how many there may be.
func (db *DB) Pool() (inUse, size int) {
	stats := db.writers.Stats()
	return stats.InUse, stats.MaxOpenConnections
}

// Close closes the pools.
func (db *DB) Close() error {
	return errors.Join(db.readers.Close(), db.writers.Close(), db.definers.Close(), db.pings.Close())
}

// IsWhole reports whether the database is known to have no shards, so that a transaction may span shard keys.
func (db *DB) IsWhole() bool { return db.isWhole }
