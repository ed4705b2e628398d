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
	writing, reading := []string{"synchronous(FULL)"}, []string{"query_only(1)"}
	if schema.ForImport {
		// With a log of about 64 MB, a page that many commits change reaches the file once.
		writing = []string{"synchronous(NORMAL)", "wal_autocheckpoint(16000)"}
		// This build of SQLite has one page cache for the process, as large as all its connections' together, and a page
		// takes twice its size. A large import fills whatever is allowed.
		reading = append(reading, "cache_size(-500)")
	}
	// SQLite takes one writer at a time. Queueing for one connection is fairer than polling its lock.
	writers, err := sqlitePool(file, 1, append(writing, "journal_mode(WAL)", "secure_delete(1)")...)
	if err != nil {
		return nil, err
	}
	readers, err := sqlitePool(file, sqliteReaders, reading...)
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
