package read

import (
	"context"
	"sync"

	"madang/internal/batch"
)

// lazy is one part of all the items of a page. It loads when the first of them is asked for it. So a page
// costs the same few calls whatever its size, and none for a part that the query leaves out.
type lazy[V any] struct {
	load    func(context.Context) []batch.Result[V]
	once    sync.Once
	results []batch.Result[V]
}

func (l *lazy[V]) at(ctx context.Context, index int) batch.Result[V] {
	l.once.Do(func() { l.results = l.load(ctx) })
	return l.results[index]
}
