// Package scratch is a SQLite database that lasts for one command. It lets an import sort and join more rows than
// memory holds. Its file has no name, so nothing is left of it however the process ends.
package scratch

import (
	"context"
	"database/sql"
	"errors"
	"fmt"

	_ "modernc.org/sqlite" // The driver.
)

// DB is for one goroutine at a time. A visit may run other statements.
type DB struct {
	pool     *sql.DB
	conn     *sql.Conn
	prepared map[string]*sql.Stmt
}

// Open makes the tables. The file is in TMPDIR, or else in /var/tmp, which unlike /tmp is never memory.
func Open(ctx context.Context, schema string) (*DB, error) {
	pool, err := sql.Open("sqlite", "")
	if err != nil {
		return nil, failed(err)
	}
	conn, err := pool.Conn(ctx)
	if err != nil {
		return nil, errors.Join(failed(err), pool.Close())
	}
	db := &DB{pool: pool, conn: conn, prepared: map[string]*sql.Stmt{}}
	// One transaction that never ends, with a cache of 8 MB. A sort takes as much again.
	// Pages have the site's size: all databases share one cache, whose limit counts pages and not bytes.
	if err := db.Run(ctx, "PRAGMA journal_mode = OFF; PRAGMA cache_size = -8000; BEGIN;"+schema); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return db, nil
}

// Close drops everything. It may be called again.
func (db *DB) Close() error {
	for _, statement := range db.prepared {
		_ = statement.Close() // Closing the connection reports whatever matters.
	}
	_ = db.conn.Close()
	return db.pool.Close()
}

func failed(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("the temporary database, which TMPDIR places: %w", err)
}

// Run is for statements that take long, and run once.
func (db *DB) Run(ctx context.Context, statements string, args ...any) error {
	_, err := db.conn.ExecContext(ctx, statements, args...)
	return failed(err)
}

// brief is the context of a statement that runs for each row. Watching another would cost more than the statement.
var brief = context.Background()

func (db *DB) prepare(statement string) (prepared *sql.Stmt, err error) {
	if prepared = db.prepared[statement]; prepared == nil {
		if prepared, err = db.conn.PrepareContext(brief, statement); err != nil {
			return nil, failed(err)
		}
		db.prepared[statement] = prepared
	}
	return prepared, nil
}

// Exec is for a statement that runs often.
func (db *DB) Exec(statement string, args ...any) error {
	prepared, err := db.prepare(statement)
	if err != nil {
		return err
	}
	_, err = prepared.ExecContext(brief, args...)
	return failed(err)
}

// Get reads one row, if there is one.
func (db *DB) Get(query string, args []any, into ...any) (found bool, err error) {
	prepared, err := db.prepare(query)
	if err != nil {
		return false, err
	}
	if err = prepared.QueryRowContext(brief, args...).Scan(into...); errors.Is(err, sql.ErrNoRows) {
		return false, nil
	}
	return err == nil, failed(err)
}

// Each reads one row after another into the same variables.
func (db *DB) Each(ctx context.Context, query string, into []any, visit func() error) error {
	rows, err := db.conn.QueryContext(ctx, query)
	if err != nil {
		return failed(err)
	}
	defer rows.Close()
	for rows.Next() {
		if err := rows.Scan(into...); err != nil {
			return failed(err)
		}
		if err := visit(); err != nil {
			return err
		}
	}
	return failed(rows.Err())
}
