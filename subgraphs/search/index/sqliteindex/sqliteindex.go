// Package sqliteindex is the embedded engine: one SQLite file with an FTS5 table.
package sqliteindex

import (
	"context"
	"crypto/rand"
	_ "embed" // The schema.
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"sync"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"

	"madang/subgraphs/search/index"
)

// File is the index's name in its folder. SQLite keeps two more files beside it, whose names start the same.
const File = "search.db"

// layout numbers the schema, the keys and the signs on terms.
const layout = 1

// readers is how many searches run at once. Others wait, until their context ends.
const readers = 4

//go:embed schema.sql
var schema string

// Index is an index.Engine.
type Index struct {
	id      string
	writer  *pool
	readers *pool
	erasing sync.Mutex
}

var _ index.Engine = (*Index)(nil)

var errOtherVersion = errors.New("it was made by another version")

// Open opens or creates the index in a folder. It replaces one that cannot be read, or whose terms are not of
// the analyser's version, with an empty one.
func Open(ctx context.Context, folder string, version int) (*Index, error) {
	file, err := filepath.Abs(filepath.Join(folder, File))
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return nil, err
	}
	x, err := open(ctx, file, version)
	if errors.Is(err, errOtherVersion) || isDamage(err) {
		slog.WarnContext(ctx, "starting a new search index", "file", file, "cause", err)
		if err := remove(file); err != nil {
			return nil, err
		}
		x, err = open(ctx, file, version)
	}
	if err != nil {
		return nil, fmt.Errorf("open the search index %s: %w", file, err)
	}
	return x, nil
}

func open(ctx context.Context, file string, version int) (*Index, error) {
	// No auto_vacuum: merges use freed pages again, and sqldb.ScrubSQLite does not know the pages that it adds.
	writer, err := newPool(file, 1, "rwc", "journal_mode(WAL)", "journal_size_limit(8388608)", "secure_delete(1)",
		"synchronous(FULL)", "cache_size(-8192)")
	if err != nil {
		return nil, err
	}
	x := &Index{writer: writer}
	x.readers, err = newPool(file, readers, "rw", "query_only(1)", "cache_size(-4096)")
	if err != nil {
		return nil, errors.Join(err, writer.db.Close())
	}
	if err := x.write(ctx, func(tx *transaction) error { return x.identify(ctx, tx, version) }); err != nil {
		return nil, errors.Join(err, x.Close())
	}
	return x, nil
}

// identify reads the index's ID, and first makes the tables in a new file.
func (x *Index) identify(ctx context.Context, tx *transaction, version int) error {
	var storedLayout, storedVersion int
	if err := tx.QueryRowContext(ctx, `PRAGMA user_version`).Scan(&storedLayout); err != nil {
		return err
	}
	switch storedLayout {
	case 0:
		x.id = rand.Text()
		if _, err := tx.ExecContext(ctx, fmt.Sprintf("%s PRAGMA user_version = %d", schema, layout)); err != nil {
			return err
		}
		return tx.exec(ctx, `INSERT INTO about (id, version) VALUES (?, ?)`, x.id, version)
	case layout:
		err := tx.QueryRowContext(ctx, `SELECT id, version FROM about`).Scan(&x.id, &storedVersion)
		if err != nil || storedVersion == version {
			return err
		}
	}
	return errOtherVersion
}

func isDamage(err error) bool {
	failure, ok := errors.AsType[*sqlite.Error](err)
	if !ok {
		return false
	}
	const primary = 0xff
	return failure.Code()&primary == sqlite3.SQLITE_CORRUPT || failure.Code()&primary == sqlite3.SQLITE_NOTADB
}

func remove(file string) error {
	for _, suffix := range []string{"-wal", "-shm", ""} {
		if err := os.Remove(file + suffix); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

// ID implements index.Engine.
func (x *Index) ID(context.Context) (string, error) { return x.id, nil }

// Close implements index.Engine.
func (x *Index) Close() error { return errors.Join(x.readers.db.Close(), x.writer.db.Close()) }
