package cache

import (
	"context"
	"encoding/json"
	"reflect"

	"madang/internal/batch"
)

// Loader asks the origin. It answers with one slot for each key, nil where the key names nothing.
type Loader[K, V any] func(context.Context, []K) ([]*V, error)

// Part is one value in each row of a table.
type Part[K comparable, V any] struct {
	table   *Table[K]
	column  *column
	version func(*V) int
	load    Loader[K, V]
}

// NewPart adds a part to a table that is not in use yet.
func NewPart[K comparable, V any](table *Table[K], name string, version func(*V) int, load Loader[K, V]) *Part[K, V] {
	c := &column{store: table.store, name: name, of: reflect.TypeFor[V](), index: len(table.parts), meter: NewMeter(name)}
	table.parts = append(table.parts, name)
	return &Part[K, V]{table: table, column: c, version: version, load: load}
}

// Unversioned is the version of a value that never changes, or that is expired when it does.
func Unversioned[V any](*V) int { return 1 }

// One reads the part for one key.
func (p *Part[K, V]) One(ctx context.Context, key K) (*V, error) {
	return p.Get(ctx, []K{key})[0].Unpack()
}

// Get reads the part for each key.
func (p *Part[K, V]) Get(ctx context.Context, keys []K) []batch.Result[V] {
	return p.From(ctx, p.table.Read(ctx, keys))
}

// From takes the part out of rows, and fills what is not fresh with one call to the origin. Each
// value is the caller's own, but the lists and pointers inside it are shared, and must not be changed.
func (p *Part[K, V]) From(ctx context.Context, rows []Row[K]) []batch.Result[V] {
	values, results := make([]V, len(rows)), make([]batch.Result[V], len(rows))
	from := p.origin(func(position int) K { return rows[position].Key })
	p.column.take(ctx, batch.Map(rows, func(row Row[K]) *held { return row.held }), from, func(i int, shared any, err error) {
		if results[i].Err = err; shared != nil {
			values[i] = *shared.(*V)
			results[i].Value = &values[i]
		}
	})
	return results
}

func (p *Part[K, V]) origin(keyAt func(position int) K) origin {
	return func(ctx context.Context, slots []*slot) ([]loaded, error) {
		keys := make([]K, len(slots))
		for i, s := range slots {
			keys[i] = keyAt(s.position)
		}
		values, err := p.load(ctx, keys)
		if err != nil {
			return nil, err
		}
		answers := make([]loaded, len(values))
		for i, value := range values {
			if value != nil {
				answers[i] = loaded{value: value, version: p.version(value)}
			}
		}
		return answers, nil
	}
}

// Put applies an event's value, unless a newer one is stored. It returns whichever stands.
func (p *Part[K, V]) Put(ctx context.Context, key K, value *V) (*V, error) {
	standing, err := p.PutAll(ctx, []K{key}, []*V{value})
	if err != nil {
		return nil, err
	}
	return standing[0], nil
}

// PutAll is Put for several keys, in one round trip.
func (p *Part[K, V]) PutAll(ctx context.Context, keys []K, values []*V) ([]*V, error) {
	puts := make([]Put, len(keys))
	for i, key := range keys {
		encoded, err := json.Marshal(values[i])
		if err != nil {
			return nil, err
		}
		puts[i] = Put{Key: p.table.rowKey(key), JSON: string(encoded), Version: p.version(values[i]), KeptFor: KeptFor}
	}
	newer, err := p.table.store.Entries.Put(ctx, p.column.name, puts)
	if err != nil {
		return nil, err
	}
	standing := make([]*V, len(keys))
	for i := range standing {
		if newer[i] == "" {
			standing[i] = values[i]
		} else if err := json.Unmarshal([]byte(newer[i]), &standing[i]); err != nil {
			return nil, err
		}
	}
	return standing, nil
}

// Expire makes the next reader ask the origin, and voids a load that is under way. It is for values
// that no single event describes.
func (p *Part[K, V]) Expire(ctx context.Context, keys ...K) error {
	return p.table.store.Entries.Expire(ctx, batch.Map(keys, p.table.rowKey), p.column.name)
}
