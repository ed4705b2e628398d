package store

import (
	"context"
	"time"

	"madang/ent/basedb"
	"madang/internal/events/jobs"
	"madang/internal/events/stream"
	"madang/internal/ids"
	"madang/internal/store/instance"
)

// jobLifetime is how long a job's row stays after its last chunk.
const jobLifetime = 7 * 24 * time.Hour

func (db *Database) base() *Store[*basedb.Client] { return New(db, basedb.Connect) }

// ReadJob implements jobs.Ledger.
func (db *Database) ReadJob(ctx context.Context, row ids.ID) (string, error) {
	return instance.ReadRow(ctx, db.base().Read, row)
}

// SwapJob implements jobs.Ledger.
func (db *Database) SwapJob(ctx context.Context, row ids.ID, old, text string, events ...stream.Event) error {
	return Exec(ctx, db.base(), func(tx *Tx[*basedb.Client]) error {
		swapped, err := instance.SwapRow(ctx, tx.DB, row, old, text, db.now().Add(jobLifetime))
		if swapped {
			tx.events = events
		}
		return err
	})
}

// SweepJobs deletes a batch of the jobs' rows that are past their time.
func (db *Database) SweepJobs(ctx context.Context) (more bool, err error) {
	deleted, err := instance.DeleteExpired(ctx, db.base().Autocommit, jobs.FirstRow, db.now(), sweepBatch)
	return deleted == sweepBatch, err
}
