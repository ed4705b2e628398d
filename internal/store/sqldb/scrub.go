package sqldb

import (
	"context"
	"database/sql"
	"errors"
	"time"

	"entgo.io/ent/dialect"

	"madang/internal/fault"
	"madang/internal/worker"
)

const (
	pagesPerScrub = 256
	// From this page number on, the first byte of an overflow page could pass for that of a b-tree page.
	maxScrubbedPages = 2 << 24
	// The offsets in a larger page do not fit their two bytes.
	maxScrubbedPageSize = 32 << 10
	// reservedBytesAt is where the header says how much of each page's end is an extension's.
	reservedBytesAt = 20
)

// Scrub leaves no deleted text in an embedded database's files. A server's files are its operator's to look after.
func (db *DB) Scrub(ctx context.Context) error {
	if db.dialect != dialect.SQLite {
		return nil
	}
	return ScrubSQLite(ctx, db.writers)
}

// ScrubSQLite zeroes the unused bytes of a database, a few pages at a time, and then empties its write-ahead log.
//
// The pragma secure_delete is not enough: when SQLite moves a row, it leaves a copy in the old page's unused space.
// VACUUM would be, but it stops all writes for as long as it takes to copy the database.
func ScrubSQLite(ctx context.Context, writers *sql.DB) error {
	// Page 1 holds only the header and the schema.
	for first, more := uint32(2), true; more; first += pagesPerScrub {
		began := time.Now()
		var err error
		if more, err = scrubPages(ctx, writers, first); err != nil {
			return err
		}
		if more {
			worker.Sleep(ctx, time.Since(began)) // Other writers get half of the time.
		}
	}
	var isBusy bool
	err := writers.QueryRowContext(ctx, "PRAGMA wal_checkpoint(TRUNCATE)").Scan(&isBusy, new(int), new(int))
	if isBusy {
		return fault.Outage("the database", errors.New("a reader keeps its log from being emptied"))
	}
	return err
}

func scrubPages(ctx context.Context, writers *sql.DB, first uint32) (more bool, err error) {
	tx, err := writers.BeginTx(ctx, nil)
	if err != nil {
		return false, err
	}
	defer tx.Rollback() //nolint:errcheck // It is moot after a commit, and the first error matters more.
	var last, autoVacuum uint32
	if err := tx.QueryRowContext(ctx, "SELECT page_count, auto_vacuum FROM pragma_page_count, pragma_auto_vacuum").Scan(&last, &autoVacuum); err != nil {
		return false, err
	}
	file, end := pageFile{tx}, min(first+pagesPerScrub, last+1)
	header, err := file.read(ctx, 1)
	if err != nil {
		return false, err
	}
	// The pages that auto_vacuum adds could pass for b-tree pages too, and reserved bytes move the end of a long row.
	if last >= maxScrubbedPages || autoVacuum != 0 || len(header) > maxScrubbedPageSize || header[reservedBytesAt] != 0 {
		return false, errors.New("the database has auto_vacuum, pages of 64 KiB or reserved bytes, or is over 128 GiB, and cannot be scrubbed; stop the site and VACUUM it")
	}
	free, err := file.freePages(ctx, header, first, end)
	for number := first; number < end && err == nil; number++ {
		err = file.scrub(ctx, number, free)
	}
	if err != nil {
		return false, err
	}
	return end <= last, tx.Commit()
}
