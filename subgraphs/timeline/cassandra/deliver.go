package cassandra

import (
	"context"
	"slices"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"madang/internal/ids"
	"madang/subgraphs/timeline/rows"
)

const (
	// storeConcurrency bounds the inserts that all deliveries together have in flight.
	storeConcurrency = 128
	// deliveryConcurrency bounds those that one delivery has in flight or waiting. Turns are given
	// in order, row by row, so a small delivery waits for a few of a large one's rows, not for all.
	deliveryConcurrency = storeConcurrency / 2
)

// Deliver implements rows.Store. Each row is an insert of its own, sent straight to a replica: a
// batch across partitions would make one node relay them all.
func (s *Store) Deliver(ctx context.Context, readers []ids.ID, entries []rows.Entry) error {
	oldest := s.retention.oldest()
	entries = slices.DeleteFunc(slices.Clone(entries), func(e rows.Entry) bool { return e.Article.ID < oldest })
	total := int64(len(readers)) * int64(len(entries))

	var taken atomic.Int64
	workers, ctx := errgroup.WithContext(ctx)
	for range min(total, deliveryConcurrency) {
		workers.Go(func() error {
			for i := taken.Add(1) - 1; i < total; i = taken.Add(1) - 1 {
				// Readers vary fastest, so that rows in flight seldom share an index entry to write.
				reader, entry := readers[i%int64(len(readers))], entries[i/int64(len(readers))]
				if err := s.deliverRow(ctx, reader, entry); err != nil {
					return err
				}
			}
			return nil
		})
	}
	return workers.Wait()
}

func (s *Store) deliverRow(ctx context.Context, reader ids.ID, entry rows.Entry) error {
	// The wait for a turn counts, or a silent server would fail a long queue only one turn at a time.
	ctx, cancel := context.WithTimeoutCause(ctx, statementTimeout, errTooSlow)
	defer cancel()
	select {
	case s.turns <- struct{}{}:
		defer func() { <-s.turns }()
	case <-ctx.Done():
		return outage(ctx.Err())
	}
	return s.home.add(ctx, reader, entry, s.retention.lifetime(entry.Article.ID))
}
