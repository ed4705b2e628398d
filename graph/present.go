package graph

import (
	"context"

	"github.com/99designs/gqlgen/graphql"

	"madang/internal/batch"
)

// Optional shows a zero value as null.
func Optional[T comparable](value T) *T {
	var zero T
	if value == zero {
		return nil
	}
	return &value
}

// Present converts a use case's result for the API, and passes on its error, or its nil.
func Present[From, To any](value *From, err error, convert func(*From) *To) (*To, error) {
	if value == nil || err != nil {
		return nil, err
	}
	return convert(value), nil
}

// Items resolves a list, of nodes or of entities. An item that failed is null, with an error at its
// own index, and leaves the others alone.
func Items[T any](ctx context.Context, results []batch.Result[T]) []*T {
	items := make([]*T, len(results))
	for i, result := range results {
		items[i] = result.Value
		if result.Err != nil {
			graphql.AddError(graphql.WithPathContext(ctx, graphql.NewPathWithIndex(i)), result.Err)
		}
	}
	return items
}
