package cache

import (
	"context"
	"encoding/json"
	"fmt"
	"reflect"
	"time"

	"madang/internal/batch"
	"madang/internal/budget"
)

// absentFor is how long the cache remembers that a key names nothing: enough to absorb a crowd, and too
// short for made-up keys to pile up.
const absentFor = 2 * time.Second

const absent = "null"

// column does the work of a Part that does not depend on its types. Go compiles generic code again for
// each pair of types, in each package that uses them, so as little as possible is generic.
type column struct {
	store *Store
	name  string
	of    reflect.Type
	// index is the part's place in a row.
	index int
	meter *Meter
}

// slot is one key of one part, while it is being read. Its Entry is the best value so far.
type slot struct {
	Entry
	rowKey string
	// position is where the key is among those that the caller asked for.
	position int
	failure  error
	// loaded is the origin's answer, if this reader asked for it.
	loaded loaded
}

func rowKeysOf(slots []*slot) []string {
	return batch.Map(slots, func(s *slot) string { return s.rowKey })
}

// loaded is the origin's answer for one key. Its value is nil if the key names nothing.
type loaded struct {
	value   any
	version int
	json    string
}

// origin is a Loader, bound to the keys that a caller asked for.
type origin func(context.Context, []*slot) ([]loaded, error)

func (c *column) keep(s *slot, held Entry) State {
	s.Entry = held
	return c.store.StateOf(held.FreshUntil)
}

// take gives the part of each row: a pointer to a value that is shared, or nil, or a failure.
func (c *column) take(ctx context.Context, rows []*held, from origin, give func(position int, value any, err error)) {
	if size, ready := c.readyBytes(rows); ready && budget.Spend(ctx, size) == nil {
		c.meter[Fresh].Add(float64(len(rows)))
		for i, row := range rows {
			value, err := decode(c.of, row.entries[c.index].JSON)
			give(i, value, err)
		}
		return
	}
	slots := make([]*slot, len(rows))
	for i, row := range rows {
		slots[i] = &slot{rowKey: row.rowKey, position: i}
		if row.entries != nil {
			slots[i].Entry = row.entries[c.index]
		}
	}
	err := c.resolve(ctx, slots, from)
	for i, s := range slots {
		value, failure := s.value(c.of, err)
		give(i, value, failure)
	}
}

// readyBytes finds the usual case, in which every value is fresh and at hand, and adds up their sizes.
func (c *column) readyBytes(rows []*held) (size int, ready bool) {
	now := c.store.now()
	for _, row := range rows {
		if row.entries == nil || row.entries[c.index].JSON == "" || stateAt(now, row.entries[c.index].FreshUntil) != Fresh {
			return 0, false
		}
		size += len(row.entries[c.index].JSON)
	}
	return size, true
}

// value prefers an old value to the origin's failure.
func (s *slot) value(of reflect.Type, refusal error) (any, error) {
	switch {
	case refusal != nil:
		return nil, refusal
	case s.JSON == "":
		return nil, s.failure
	case s.JSON == s.loaded.json:
		return s.loaded.value, nil
	}
	return decode(of, s.JSON)
}

// resolve takes a slot for each of a caller's keys, and gives each its value or its failure. The slots
// of a repeated key become one. It fails itself only for want of memory.
func (c *column) resolve(ctx context.Context, slots []*slot, from origin) error {
	byKey, distinct := make(map[string]*slot, len(slots)), make([]*slot, 0, len(slots))
	var due []*slot
	now := c.store.now()
	for i, s := range slots {
		if first := byKey[s.rowKey]; first != nil {
			slots[i] = first
			continue
		}
		byKey[s.rowKey] = s
		distinct = append(distinct, s)
		if c.meter.Count(stateAt(now, s.FreshUntil)) != Fresh {
			due = append(due, s)
		}
	}
	if len(due) > 0 {
		if err := budget.Err(ctx); err != nil {
			return err
		}
		c.refresher(from).Refresh(ctx, due)
	}
	lost, err := c.readLong(ctx, distinct)
	if err != nil {
		return err
	}
	if len(lost) > 0 {
		c.fill(ctx, lost, "", from)
	}
	// A repeated key counts each time, as each of its results may be decoded on its own.
	return budget.Spend(ctx, batch.Sum(slots, func(s *slot) int { return len(s.JSON) }))
}

func (c *column) refresher(from origin) Refresher[*slot, Entry] {
	return Refresher[*slot, Entry]{
		Claim: func(ctx context.Context, slots []*slot, token string) ([]Claim[Entry], error) {
			return c.store.Entries.Claim(ctx, rowKeysOf(slots), c.name, token)
		},
		Release: func(ctx context.Context, slots []*slot, token string) error {
			return c.store.Entries.Release(ctx, rowKeysOf(slots), c.name, token)
		},
		Keep: c.keep,
		Fill: func(ctx context.Context, slots []*slot, token string) { c.fill(ctx, slots, token, from) },
	}
}

func (c *column) fill(ctx context.Context, slots []*slot, token string, from origin) {
	puts, err := c.load(ctx, slots, token, from)
	if err != nil {
		for _, s := range slots {
			s.failure = err
		}
		return
	}
	if token == "" {
		return
	}
	newer, _ := c.store.Entries.Put(ctx, c.name, puts) // Should the cache fail now, the origin's answer is still good.
	for i, s := range slots {
		if newer[i] != "" {
			s.JSON = newer[i]
		}
	}
}

// load gives each slot the origin's value, and returns the puts that would store them.
func (c *column) load(ctx context.Context, slots []*slot, token string, from origin) ([]Put, error) {
	answers, err := from(ctx, slots)
	if err != nil {
		return nil, err
	}
	if len(answers) != len(slots) {
		return nil, fmt.Errorf("asked for %d of %s, and got %d", len(slots), c.name, len(answers))
	}
	puts := make([]Put, len(slots))
	for i, s := range slots {
		put := Put{Key: s.rowKey, JSON: absent, KeptFor: absentFor, Token: token, FreshUntil: c.store.FreshUntil(absentFor)}
		if answers[i].value != nil {
			encoded, err := json.Marshal(answers[i].value)
			if err != nil {
				return nil, err
			}
			s.loaded = answers[i]
			s.loaded.json = string(encoded)
			put.JSON, put.Version = s.loaded.json, s.loaded.version
			put.KeptFor, put.FreshUntil = KeptFor, c.store.FreshUntil(FreshFor)
		}
		puts[i], s.Entry = put, Entry{JSON: put.JSON}
	}
	return puts, nil
}

// readLong pays for the long values among the slots, and then reads them. It returns the slots whose
// value the cache has lost since, or did not give.
func (c *column) readLong(ctx context.Context, slots []*slot) (lost []*slot, err error) {
	var long []*slot
	for _, s := range slots {
		if s.LongSize > 0 {
			long = append(long, s)
		}
	}
	if len(long) == 0 {
		return nil, nil
	}
	if err := budget.Spend(ctx, batch.Sum(long, func(s *slot) int { return s.LongSize })); err != nil {
		return nil, err
	}
	values, _ := c.store.Entries.ReadLong(ctx, rowKeysOf(long), c.name) // A failed read is a lost value.
	for i, s := range long {
		s.Entry = Entry{JSON: values[i]}
		if s.JSON == "" {
			lost = append(lost, s)
		}
	}
	return lost, nil
}
