package graph

import (
	"context"
	"sync"
	"sync/atomic"

	"github.com/99designs/gqlgen/graphql"

	"madang/graph/direct"
	"madang/internal/budget"
)

// MarshalList stands in for graphql.MarshalSliceConcurrently in the generated code. That starts a
// goroutine for each item, whose stack costs more to grow than most items cost to write. Here one
// goroutine stands by, and starts the next only once it gets to run: when a core is idle, or when
// the items before it are waiting for a store.
func MarshalList(ctx context.Context, length int, marshal func(ctx context.Context, i int) graphql.Marshaler) graphql.Array {
	if budget.Spend(ctx, length*direct.ItemBytes) != nil {
		return nil // The server answers with the refusal.
	}
	l := &listing{items: make(graphql.Array, length), marshal: marshal}
	l.unfinished.Add(length)
	l.work(ctx)
	l.unfinished.Wait()
	return l.items
}

type listing struct {
	items      graphql.Array
	marshal    func(context.Context, int) graphql.Marshaler
	taken      atomic.Int64
	unfinished sync.WaitGroup
}

func (l *listing) take() int { return int(l.taken.Add(1)) - 1 }

func (l *listing) work(ctx context.Context) {
	i := l.take()
	if i+1 < len(l.items) {
		go l.work(ctx)
	}
	for ; i < len(l.items); i = l.take() {
		l.marshalItem(ctx, i)
	}
}

func (l *listing) marshalItem(ctx context.Context, i int) {
	ctx = graphql.WithFieldContext(ctx, &graphql.FieldContext{Index: &i})
	defer l.unfinished.Done()
	defer func() {
		if cause := recover(); cause != nil {
			graphql.AddError(ctx, graphql.Recover(ctx, cause))
			l.items[i] = graphql.Null
		}
	}()
	l.items[i] = l.marshal(ctx, i)
}
