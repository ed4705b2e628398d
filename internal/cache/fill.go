package cache

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	"github.com/redis/go-redis/v9"

	"madang/internal/batch"
)

// absentFor is how long Redis remembers that a key names nothing: enough to absorb a crowd, and too
// short for made-up keys to pile up.
const absentFor = 2 * time.Second

const absent = "null"

// slot is one key of one part, while it is being read.
type slot[K comparable, V any] struct {
	part *Part[K, V]
	key  K
	// encoded is the best value so far, or empty if there is none.
	encoded string
	failure error
}

func (s *slot[K, V]) Lock() string { return s.part.lock(s.key) }

func (s *slot[K, V]) Peek(ctx context.Context, pipe redis.Pipeliner) func() State {
	read := pipe.HMGet(ctx, s.part.table.key(s.key), s.part.name, s.part.name+":fresh")
	return func() State { return s.keep(read.Val(), 0) }
}

func (s *slot[K, V]) keep(cells []any, column int) State {
	s.encoded = cell(cells, column)
	return s.part.table.store.StateOf(cell(cells, column+1))
}

// result prefers an old value to an error.
func (s *slot[K, V]) result() (r batch.Result[V]) {
	if s.encoded == "" {
		return batch.Result[V]{Err: s.failure}
	}
	r.Err = json.Unmarshal([]byte(s.encoded), &r.Value)
	return r
}

func (p *Part[K, V]) fill(ctx context.Context, token string, slots []*slot[K, V]) {
	puts, err := p.loadInto(ctx, token, slots)
	if err != nil {
		for _, s := range slots {
			s.failure = err
		}
		return
	}
	if token == "" {
		return
	}
	// Should Redis fail now, the origin's answer is still good.
	results, _ := p.table.store.Run(ctx, put, puts...)
	for i, s := range slots {
		if newer, ok := results[i].Val().(string); ok {
			s.encoded = newer
		}
	}
}

// loadInto gives each slot the origin's value, and returns the runs of put that would store them.
func (p *Part[K, V]) loadInto(ctx context.Context, token string, slots []*slot[K, V]) ([]Invocation, error) {
	values, err := p.load(ctx, batch.Map(slots, func(s *slot[K, V]) K { return s.key }))
	if err != nil {
		return nil, err
	}
	if len(values) != len(slots) {
		return nil, fmt.Errorf("asked for %d of %s, and got %d", len(slots), p.name, len(values))
	}
	puts := make([]Invocation, len(slots))
	for i, s := range slots {
		s.encoded = absent
		version, freshFor, keptFor := 0, absentFor, absentFor
		if values[i] != nil {
			encoded, err := json.Marshal(values[i])
			if err != nil {
				return nil, err
			}
			s.encoded, version, freshFor, keptFor = string(encoded), p.version(values[i]), FreshFor, KeptFor
		}
		puts[i] = Invocation{
			Keys: []string{p.table.key(s.key), s.Lock()},
			Args: []any{p.name, version, s.encoded, keptFor.Milliseconds(), token, p.table.store.FreshUntil(freshFor)},
		}
	}
	return puts, nil
}
