package store

import (
	"context"
	"time"
)

// Ping asks whether the database answers.
func (db *Database) Ping(ctx context.Context) error { return db.sql.Ping(ctx) }

// Pool says how many connections are in use, and how many there may be.
func (db *Database) Pool() (inUse, size int) { return db.sql.Pool() }

// Unpublished counts the events in the outbox, and says how long the oldest has waited.
func (db *Database) Unpublished(ctx context.Context) (events int, age time.Duration, err error) {
	return db.outbox.Waiting(ctx)
}
