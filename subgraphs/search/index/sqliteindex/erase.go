package sqliteindex

import (
	"context"

	"madang/internal/store/sqldb"
)

// mergePages is one transaction's share of a merge, about a megabyte, so that a Put never waits long.
const mergePages = 256

// spareKey is no post's.
const spareKey = -1

// Erase implements index.Engine. Without a copy of a text, FTS5 cannot find its terms, and only notes that the
// row is gone. They leave when their segment is merged, so this merges all segments into one.
func (x *Index) Erase(ctx context.Context) error {
	x.erasing.Lock()
	defer x.erasing.Unlock()
	unerased, err := first(ctx, x.readers, single[int], `SELECT unerased FROM about`)
	if err != nil || unerased == 0 {
		return err
	}
	if err := x.mergeAll(ctx); err != nil {
		return err
	}
	if err := sqldb.ScrubSQLite(ctx, x.writer.db); err != nil {
		return err
	}
	_, err = x.writer.db.ExecContext(ctx, `UPDATE about SET unerased = unerased - ?`, unerased)
	return err
}

func (x *Index) mergeAll(ctx context.Context) error {
	// If a merge of everything is under way, FTS5 goes on with it, though its output may have text that was
	// dropped since. One more segment makes it start afresh.
	err := x.write(ctx, func(tx *transaction) error { return tx.setText(ctx, spareKey, threadTerm(0)) })
	// A negative number starts a merge of all segments, and a positive one goes on with it.
	for pages, worked := -mergePages, true; worked && err == nil; pages = mergePages {
		err = x.write(ctx, func(tx *transaction) (err error) {
			worked, err = merge(ctx, tx, pages)
			return err
		})
	}
	return err
}

func merge(ctx context.Context, tx *transaction, pages int) (worked bool, err error) {
	before, err := first(ctx, tx, single[int], `SELECT total_changes()`)
	if err != nil {
		return false, err
	}
	if err := tx.exec(ctx, `INSERT INTO texts (texts, rank) VALUES ('merge', ?)`, pages); err != nil {
		return false, err
	}
	// The command itself is one change.
	after, err := first(ctx, tx, single[int], `SELECT total_changes()`)
	return after-before > 1, err
}
