package store

import (
	"context"
	"errors"

	"entgo.io/ent/dialect"

	"madang/ent/basedb"
	"madang/internal/batch"
	"madang/internal/events/stream"
	"madang/internal/fault"
	"madang/internal/ids"
	"madang/internal/store/instance"
	"madang/internal/store/outbox"
	"madang/internal/store/sqldb"
)

// maxLeaseAttempts bounds how often a write is run again because its ID lease ran out. That takes a jump of
// the clock, or a stall of half a minute.
const maxLeaseAttempts = 10

var errLeaseEnded = errors.New("the ID lease ended during a transaction")

// Tx is a write in progress.
type Tx[C any] struct {
	// DB reads and writes inside the transaction.
	DB C

	db       *Database
	base     *basedb.Client
	lease    *instance.Lease
	lastID   ids.ID
	events   []stream.Event
	messages []stream.Message
}

// NewID makes an ID for a row of this transaction.
func (tx *Tx[C]) NewID() ids.ID {
	tx.lastID = tx.lease.Next()
	return tx.lastID
}

// Emit publishes an event if, and only if, the transaction commits.
func (tx *Tx[C]) Emit(event stream.Event) { tx.events = append(tx.events, event) }

// Write commits what work does and emits, or nothing if it fails. work may run more than once, must
// stay on one shard (see Together), and makes no network call. When Write returns, queries see the change.
func Write[C, T any](ctx context.Context, s *Store[C], work func(*Tx[C]) (T, error)) (T, error) {
	result, await, err := Commit(ctx, s, work)
	if err == nil {
		await()
	}
	return result, err
}

// Commit is Write for a batch, whose queue must not stand still for a slow projector. Queries see the change once
// await has returned, which each of the batch's callers may call.
func Commit[C, T any](ctx context.Context, s *Store[C], work func(*Tx[C]) (T, error)) (result T, await func(), err error) {
	var none T
	var tx *Tx[C]
	err = s.db.transact(ctx, func(driver dialect.Driver, lease *instance.Lease) (err error) {
		tx = &Tx[C]{DB: s.connect(driver), db: s.db, base: basedb.Connect(driver), lease: lease}
		if result, err = work(tx); err != nil {
			return err
		}
		return tx.beforeCommit(ctx)
	})
	if err != nil {
		return none, nil, err
	}
	var handed []func()
	for i, message := range tx.messages {
		s.db.outbox.Committed(message)
		if projector := tx.events[i].Projector; projector != "" {
			handed = append(handed, s.db.projectors.Deliver(ctx, projector, message))
		}
	}
	return result, func() {
		for _, wait := range handed {
			wait()
		}
	}, nil
}

// transact starts over under a renewed lease if work outlives its own, since a lease cannot be renewed
// inside a transaction.
func (db *Database) transact(ctx context.Context, work func(dialect.Driver, *instance.Lease) error) error {
	for range maxLeaseAttempts {
		lease, err := db.self.Lease(ctx)
		if err != nil {
			return err
		}
		err = db.sql.Transact(ctx, func(driver dialect.Driver) error { return work(driver, lease) })
		if !errors.Is(err, errLeaseEnded) {
			return err
		}
	}
	return fault.Outage("the database", errLeaseEnded)
}

// Exec is Write for work that has no result.
func Exec[C any](ctx context.Context, s *Store[C], work func(*Tx[C]) error) error {
	_, err := Write(ctx, s, func(tx *Tx[C]) (struct{}, error) { return struct{}{}, work(tx) })
	return err
}

// beforeCommit adds the emitted events to the outbox, and checks that the lease still covers the IDs that
// were made.
func (tx *Tx[C]) beforeCommit(ctx context.Context) error {
	var err error
	if tx.messages, err = outbox.Add(ctx, tx.base, tx.NewID, tx.events...); err != nil {
		return err
	}
	if !tx.lease.Covers(tx.lastID) {
		return errLeaseEnded
	}
	return nil
}

// ExecEach is Exec for items that may be on several shards. It takes as few transactions as those allow.
func ExecEach[C, T any](ctx context.Context, s *Store[C], items []T, shard func(T) ids.ID, work func(*Tx[C], []T) error) error {
	for _, together := range batch.Group(items, func(item T) ids.ID { return s.Together(shard(item)) }) {
		if err := Exec(ctx, s, func(tx *Tx[C]) error { return work(tx, together) }); err != nil {
			return err
		}
	}
	return nil
}

// Drain deletes many rows in short transactions, so that other writers get their turn. remove
// deletes up to limit and says how many. Cut short, it has lost nothing, and can be run again.
func Drain[C any](ctx context.Context, s *Store[C], remove func(tx *Tx[C], limit int) (int, error)) error {
	return sqldb.Drain(func(limit int) (int, error) {
		return Write(ctx, s, func(tx *Tx[C]) (int, error) { return remove(tx, limit) })
	})
}
