package verify

import (
	"context"
	"errors"
	"fmt"

	"madang/internal/batch"
	"madang/internal/fault"
)

// maxRounds bounds how often Derive stores a key whose source keeps changing.
const maxRounds = 5

// ErrUnsettled is the cause of the outage that Derive reports for a key that never holds still.
var ErrUnsettled = errors.New("it keeps changing while it is derived")

// Table is the one definition of some derived data that is stored: what each key should have, what it has,
// and how to change that. Event handlers, verify, rebuild, the backfill and the end of an import all use it.
type Table[K, V comparable] struct {
	What  string
	Stage Stage
	// Backfill is as in Check.
	Backfill bool
	Walk     Walk[K]
	ID       func(K) string
	// Want reads the sources, and never a cache of them. Have reads what is stored. Both answer with a value
	// for each key, and use the zero value for "no row".
	Want, Have func(context.Context, []K) ([]V, error)
	// Store writes the wanted values, in as few statements as it can. It needs no lock and no version.
	// A key may no longer have what its Change says, so it must be an upsert.
	Store func(context.Context, []Change[K, V]) error
}

// Change is a key whose stored value is not the wanted one.
type Change[K, V comparable] struct {
	Key        K
	Have, Want V
}

// Derive brings up to PageSize keys in line with their sources. Of two callers at once, the one who read the
// older source may store last. So whoever has stored something reads again, until nothing differs.
func (t Table[K, V]) Derive(ctx context.Context, keys []K) error {
	_, err := t.derive(ctx, keys)
	return err
}

// Check compares what is stored with what is wanted.
func (t Table[K, V]) Check() Check[K] {
	return Check[K]{
		What: t.What, Stage: t.Stage, Backfill: t.Backfill, Walk: t.Walk,
		Compare: t.compare, Repair: t.Derive, Fill: t.fill, mend: t.mend,
	}
}

// mend passes a key that never holds still, such as a busy thread's. Its own events keep deriving it, and a
// backfill must not wait for it to calm down.
func (t Table[K, V]) mend(ctx context.Context, keys []K) (differed int, err error) {
	if differed, err = t.derive(ctx, keys); errors.Is(err, ErrUnsettled) {
		return differed, nil
	}
	return differed, err
}

func (t Table[K, V]) derive(ctx context.Context, keys []K) (differed int, err error) {
	for round := 0; ; round++ {
		changes, err := t.changes(ctx, keys)
		if len(changes) == 0 || err != nil {
			return differed, err
		}
		if round == maxRounds {
			// As an outage, this has an event delivered again.
			return differed, fault.Outage("the "+t.What, ErrUnsettled)
		}
		differed = max(differed, len(changes))
		if err := t.Store(ctx, changes); err != nil {
			return differed, err
		}
		keys = batch.Map(changes, func(c Change[K, V]) K { return c.Key })
	}
}

func (t Table[K, V]) fill(ctx context.Context, keys []K) error {
	want, err := t.Want(ctx, keys)
	if err != nil {
		return err
	}
	if changes := changesOf(keys, make([]V, len(keys)), want); len(changes) > 0 {
		return t.Store(ctx, changes)
	}
	return nil
}

// changes reads the stored values first, so that a right one is never newer than its source.
func (t Table[K, V]) changes(ctx context.Context, keys []K) ([]Change[K, V], error) {
	have, err := t.Have(ctx, keys)
	if err != nil {
		return nil, err
	}
	want, err := t.Want(ctx, keys)
	if err != nil {
		return nil, err
	}
	return changesOf(keys, have, want), nil
}

func changesOf[K, V comparable](keys []K, have, want []V) (changes []Change[K, V]) {
	for i, key := range keys {
		if have[i] != want[i] {
			changes = append(changes, Change[K, V]{Key: key, Have: have[i], Want: want[i]})
		}
	}
	return changes
}

func (t Table[K, V]) compare(ctx context.Context, keys []K) ([]Suspect[K], error) {
	changes, err := t.changes(ctx, keys)
	return batch.Map(changes, func(c Change[K, V]) Suspect[K] {
		return Differs(c.Key, t.ID(c.Key), describeValue(c.Have), describeValue(c.Want))
	}), err
}

func describeValue[V comparable](value V) string {
	var zero V
	if value == zero {
		return "none"
	}
	return fmt.Sprintf("%+v", value)
}

// Values gives each key the value of its row, or the zero value if it has none.
func Values[K comparable, Row, V any](keys []K, rows []Row, entry func(Row) (K, V)) []V {
	return batch.Map(batch.OrZero(batch.Align(keys, rows, entry)), func(value *V) V { return *value })
}
