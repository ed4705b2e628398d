package store

import (
	"context"

	"madang/internal/events/jobs"
	"madang/internal/ids"
)

// purgeChunk is well below the 10,000 rows that Vitess lets one statement read or change.
const purgeChunk = 1000

// Purge deletes all the rows that belong to something, which a key of type K names. It does so in short
// transactions, so that other writers get their turn.
type Purge[C, K any] struct {
	// Job continues a purge that needs more than one transaction. Its handler calls Chunk.
	Job   jobs.Kind[K]
	Shard func(K) ids.ID
	// Close runs first in each transaction, and keeps a write that is under way from adding a row later.
	Close func(context.Context, *Tx[C], K) error
	// Delete has a function for each table, which deletes up to limit rows and says how many.
	Delete []func(ctx context.Context, db C, key K, limit int) (int, error)
}

// Start deletes the first chunk, which is usually all, and leaves the rest to the job.
func (p Purge[C, K]) Start(ctx context.Context, s *Store[C], key K) error {
	return Exec(ctx, s, func(tx *Tx[C]) error {
		next, err := p.deleteChunk(ctx, tx, key)
		if next != nil {
			tx.Emit(p.Job.Start(p.Shard(key), key))
		}
		return err
	})
}

// Chunk is the job's work.
func (p Purge[C, K]) Chunk(ctx context.Context, s *Store[C], key K) (next *K, err error) {
	return Write(ctx, s, func(tx *Tx[C]) (*K, error) { return p.deleteChunk(ctx, tx, key) })
}

// Finish deletes everything before it returns. It is for a repair.
func (p Purge[C, K]) Finish(ctx context.Context, s *Store[C], key K) error {
	for {
		if next, err := p.Chunk(ctx, s, key); next == nil || err != nil {
			return err
		}
	}
}

func (p Purge[C, K]) deleteChunk(ctx context.Context, tx *Tx[C], key K) (next *K, err error) {
	if err := p.Close(ctx, tx, key); err != nil {
		return nil, err
	}
	room := purgeChunk
	for _, remove := range p.Delete {
		deleted, err := remove(ctx, tx.DB, key, room)
		if err != nil {
			return nil, err
		}
		if room -= deleted; room <= 0 {
			return &key, nil
		}
	}
	return nil, nil
}

// DeleteFound deletes the rows that a query has found, and says how many. Neither ent nor SQLite has a limit on DELETE.
func DeleteFound(ctx context.Context, find func(context.Context) ([]ids.ID, error), remove func([]ids.ID) (int, error)) (int, error) {
	found, err := find(ctx)
	if len(found) == 0 || err != nil {
		return 0, err
	}
	return remove(found)
}
