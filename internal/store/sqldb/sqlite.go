package sqldb

import (
	"context"
	"database/sql"
	"errors"
	"net/url"
	"path/filepath"
	"time"

	"entgo.io/ent/dialect"
	_ "modernc.org/sqlite" // The driver.
)

const sqliteReaders = 8

// OpenSQLite opens or creates the database in a file, and migrates it.
func OpenSQLite(ctx context.Context, file string, schema Schema) (*DB, error) {
	pragmas := []string{"synchronous(FULL)"}
	if schema.ForImport {
		// A page that many commits change then reaches the file once. The cache is 8 MB, and the log about 64.
		pragmas = []string{"synchronous(NORMAL)", "cache_size(-8000)", "wal_autocheckpoint(16000)"}
	}
	// SQLite takes one writer at a time. Queueing for one connection is fairer than polling its lock.
	writers, err := sqlitePool(file, 1, append(pragmas, "journal_mode(WAL)", "secure_delete(1)")...)
	if err != nil {
		return nil, err
	}
	readers, err := sqlitePool(file, sqliteReaders, "query_only(1)")
	if err != nil {
		return nil, errors.Join(err, writers.Close())
	}
	db := &DB{dialect: dialect.SQLite, isWhole: true, readers: readers, prepared: newPreparing(readers), writers: writers, definers: writers, pings: readers}
	if err := schema.migrate(ctx, dialect.SQLite, writers); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return db, nil
}

func sqlitePool(file string, size int, pragmas ...string) (*sql.DB, error) {
	file, err := filepath.Abs(file)
	if err != nil {
		return nil, err
	}
	options := url.Values{
		"_txlock":      {"immediate"},
		"_time_format": {"sqlite"},
		"_pragma":      append(pragmas, "busy_timeout(5000)", "foreign_keys(1)", "case_sensitive_like(1)"),
	}
	dsn := url.URL{Scheme: "file", OmitHost: true, Path: filepath.ToSlash(file), RawQuery: options.Encode()}
	pool, err := sql.Open("sqlite", dsn.String())
	if err != nil {
		return nil, err
	}
	pool.SetMaxOpenConns(size)
	pool.SetMaxIdleConns(size)
	pool.SetConnMaxIdleTime(time.Minute)
	return pool, nil
}
