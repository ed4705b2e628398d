// Package batch shapes the keys and answers of lookups that are made many at a time.
package batch

import (
	"cmp"
	"iter"
)

// Map converts each item.
func Map[From, To any](items []From, convert func(From) To) []To {
	converted := make([]To, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}

// Sum adds up the items' sizes.
func Sum[T any](items []T, size func(T) int) (total int) {
	for _, item := range items {
		total += size(item)
	}
	return total
}

// ChunkBy cuts items into runs whose sizes add up to limit at most. A larger item is a run by itself.
func ChunkBy[T any](items []T, size func(T) int, limit int) iter.Seq[[]T] {
	return func(yield func([]T) bool) {
		start, total := 0, 0
		for i, item := range items {
			n := size(item)
			if i > start && total+n > limit {
				if !yield(items[start:i:i]) {
					return
				}
				start, total = i, 0
			}
			total += n
		}
		if start < len(items) {
			yield(items[start:])
		}
	}
}

// Align puts rows, which a store returns in its own order, into one slot for each key. A key with
// no row gets nil.
func Align[K comparable, Row, V any](keys []K, rows []Row, entry func(Row) (K, V)) []*V {
	found := make(map[K]*V, len(rows))
	for _, row := range rows {
		key, value := entry(row)
		found[key] = &value
	}
	return Map(keys, func(key K) *V { return found[key] })
}

// Result is the answer for one key. Both fields are nil if the key names nothing.
type Result[V any] struct {
	Value *V
	Err   error
}

// Unpack returns the result as a function would.
func (r Result[V]) Unpack() (*V, error) { return r.Value, r.Err }

// Found wraps values that could not have failed.
func Found[V any](values []*V) []Result[V] {
	return Map(values, func(value *V) Result[V] { return Result[V]{Value: value} })
}

// Convert changes the value of each result that has one.
func Convert[From, To any](results []Result[From], convert func(*From) *To) []Result[To] {
	return Map(results, func(result Result[From]) Result[To] {
		if result.Value == nil {
			return Result[To]{Err: result.Err}
		}
		return Result[To]{Value: convert(result.Value)}
	})
}

// OrZero fills the empty slots with zero values.
func OrZero[V any](slots []*V) []*V {
	return Map(slots, func(slot *V) *V { return cmp.Or(slot, new(V)) })
}

// Distinct keeps the first of each item.
func Distinct[T comparable](items []T) (distinct []T) {
	seen := map[T]bool{}
	for _, item := range items {
		if !seen[item] {
			seen[item], distinct = true, append(distinct, item)
		}
	}
	return distinct
}

// Group gathers the items that have the same key. Groups, and the items in each, keep their order.
func Group[T any, K comparable](items []T, key func(T) K) (groups [][]T) {
	index := map[K]int{}
	for _, item := range items {
		k := key(item)
		if _, seen := index[k]; !seen {
			index[k], groups = len(groups), append(groups, nil)
		}
		groups[index[k]] = append(groups[index[k]], item)
	}
	return groups
}
