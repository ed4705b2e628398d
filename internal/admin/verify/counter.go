package verify

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"madang/internal/store"
)

// Closed is what Stored returns for a count that is no longer kept, such as that of a deleted article. It is
// never reported as wrong.
const Closed = math.MinInt

// Counter is a count that is stored beside the rows that it counts, in a database whose client is C.
type Counter[C any, K comparable] struct {
	What string
	DB   *store.Store[C]
	Walk Walk[K]
	ID   func(K) string
	// Stored and Rows answer with a number for each key.
	Stored, Rows func(context.Context, C, []K) ([]int, error)
	// Lock takes the lock that writers take, and Set stores a count under it.
	Lock func(context.Context, *store.Tx[C], K) error
	Set  func(ctx context.Context, tx *store.Tx[C], key K, count int) error
	// Fill stores many counts at once, with no lock and no event. Without it, the end of an import
	// takes a transaction for each count.
	Fill func(ctx context.Context, db C, counts []Change[K, int]) error
	// Backfill is as in Check.
	Backfill bool
}

// Check compares the counts with their rows.
func (c Counter[C, K]) Check() Check[K] {
	check := Check[K]{
		What: c.What, Stage: Owned, Backfill: c.Backfill, FinishesImport: true, Walk: c.Walk, Compare: c.compare, mend: c.mend,
		Repair: func(ctx context.Context, keys []K) error { return Each(ctx, keys, c.repair) },
	}
	if c.Fill != nil {
		check.Fill = c.fill
	}
	return check
}

func (c Counter[C, K]) fill(ctx context.Context, keys []K) error {
	rows, err := c.Rows(ctx, c.DB.Read, keys)
	if err != nil {
		return err
	}
	if counts := changesOf(keys, make([]int, len(keys)), rows); len(counts) > 0 {
		return c.Fill(ctx, c.DB.Autocommit, counts)
	}
	return nil
}

// mend does not look twice, since a repair counts again under the lock and leaves a right count alone.
func (c Counter[C, K]) mend(ctx context.Context, keys []K) (int, error) {
	stored, badStored := c.Stored(ctx, c.DB.Read, keys)
	rows, badRows := c.Rows(ctx, c.DB.Read, keys)
	if err := cmp.Or(badStored, badRows); err != nil {
		return 0, err
	}
	wrong := slices.DeleteFunc(changesOf(keys, stored, rows), func(count Change[K, int]) bool { return count.Have == Closed })
	return len(wrong), Each(ctx, wrong, func(ctx context.Context, count Change[K, int]) error { return c.repair(ctx, count.Key) })
}

// compare reads the stored counts both before and after it counts the rows. A number of rows between the two
// is explained by concurrent writes. Only the other keys are recounted under the lock, which holds up
// writers.
func (c Counter[C, K]) compare(ctx context.Context, keys []K) ([]Suspect[K], error) {
	before, err := c.Stored(ctx, c.DB.Read, keys)
	if err != nil {
		return nil, err
	}
	rows, err := c.Rows(ctx, c.DB.Read, keys)
	if err != nil {
		return nil, err
	}
	after, err := c.Stored(ctx, c.DB.Read, keys)
	if err != nil {
		return nil, err
	}
	var unconfirmed []K
	for i, key := range keys {
		if after[i] != Closed && (rows[i] < min(before[i], after[i]) || rows[i] > max(before[i], after[i])) {
			unconfirmed = append(unconfirmed, key)
		}
	}
	return Gather(ctx, unconfirmed, c.compareLocked)
}

// errRollBack undoes a comparison's transaction, because taking the lock may have created a row.
var errRollBack = errors.New("rolled back after comparing")

func (c Counter[C, K]) compareLocked(ctx context.Context, key K) ([]Suspect[K], error) {
	var stored, rows int
	err := store.Exec(ctx, c.DB, func(tx *store.Tx[C]) (err error) {
		if stored, rows, err = c.recount(ctx, tx, key); err != nil {
			return err
		}
		return errRollBack
	})
	if !errors.Is(err, errRollBack) {
		return nil, err
	}
	if stored == rows {
		return nil, nil
	}
	suspect := Differs(key, c.ID(key), stored, rows)
	suspect.Certain = true
	return []Suspect[K]{suspect}, nil
}

func (c Counter[C, K]) repair(ctx context.Context, key K) error {
	return store.Exec(ctx, c.DB, func(tx *store.Tx[C]) error {
		stored, rows, err := c.recount(ctx, tx, key)
		if stored == rows || err != nil {
			return err
		}
		return c.Set(ctx, tx, key, rows)
	})
}

func (c Counter[C, K]) recount(ctx context.Context, tx *store.Tx[C], key K) (stored, rows int, err error) {
	if err := c.Lock(ctx, tx, key); err != nil {
		return 0, 0, err
	}
	counts, err := c.Stored(ctx, tx.DB, []K{key})
	if err != nil || counts[0] == Closed {
		return 0, 0, err
	}
	counted, err := c.Rows(ctx, tx.DB, []K{key})
	if err != nil {
		return 0, 0, err
	}
	return counts[0], counted[0], nil
}
