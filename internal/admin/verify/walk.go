package verify

import (
	"context"
	"encoding/json"
	"slices"

	"golang.org/x/sync/errgroup"

	"madang/internal/ids"
	"madang/internal/panics"
)

const (
	// PageSize is how many keys are handled together.
	PageSize = 500
	// maxConcurrentKeys leaves most of a pool to the site's users.
	maxConcurrentKeys = 4
)

// Walk lists keys, a page at a time. It returns those after a position, and the position to go on from. That
// is empty at the start and at the end, and is saved in a stamp, so keep it under 100 bytes. A page may be empty.
type Walk[K any] func(ctx context.Context, after string) (keys []K, next string, err error)

// Keyset walks by asking for up to PageSize rows after the last one's position, or at first after the zero
// position. A position is what the rows are ordered by, such as an ID.
func Keyset[Row, P any](position func(Row) P, list func(ctx context.Context, after P) ([]Row, error)) Walk[Row] {
	return func(ctx context.Context, after string) ([]Row, string, error) {
		var last P
		if after != "" {
			if err := json.Unmarshal([]byte(after), &last); err != nil {
				return nil, "", err
			}
		}
		page, err := list(ctx, last)
		if len(page) < PageSize || err != nil {
			return page, "", err
		}
		next, err := json.Marshal(position(page[len(page)-1]))
		return page, string(next), err
	}
}

// Stretches is Keyset for a source whose pages may have any length. list says which ID to go on after, or zero
// at the end.
func Stretches[K any](list func(ctx context.Context, after ids.ID) (keys []K, next ids.ID, err error)) Walk[K] {
	return func(ctx context.Context, after string) ([]K, string, error) {
		var last ids.ID
		ids.Split(after, &last)
		keys, next, err := list(ctx, last)
		if next == 0 {
			return keys, "", err
		}
		return keys, next.String(), err
	}
}

// Itself is the position of a row that is only its ID.
func Itself[K any](key K) K { return key }

// Keys walks a key of each row.
func Keys[Row, K any](rows Walk[Row], key func(Row) K) Walk[K] {
	return Expand(rows, func(row Row) []K { return []K{key(row)} })
}

// Expand walks any number of keys for each row, or none.
func Expand[Row, K any](rows Walk[Row], keysOf func(Row) []K) Walk[K] {
	return func(ctx context.Context, after string) (keys []K, next string, err error) {
		page, next, err := rows(ctx, after)
		for _, row := range page {
			keys = append(keys, keysOf(row)...)
		}
		return keys, next, err
	}
}

// Only walks one key.
func Only[K any](key K) Walk[K] {
	return func(context.Context, string) ([]K, string, error) { return []K{key}, "", nil }
}

// visitPage hands over one page, in batches of up to PageSize keys.
func (w Walk[K]) visitPage(ctx context.Context, after string, visit func([]K) error) (next string, err error) {
	var page []K
	err = retryOutages(ctx, func(ctx context.Context) (err error) {
		page, next, err = w(ctx, after)
		return err
	})
	if err != nil {
		return "", err
	}
	for keys := range slices.Chunk(page, PageSize) {
		if err := visit(keys); err != nil {
			return "", err
		}
	}
	return next, nil
}

// VisitAll hands over every key, up to PageSize at a time.
func (w Walk[K]) VisitAll(ctx context.Context, visit func([]K) error) (err error) {
	for after := ""; ; {
		if after, err = w.visitPage(ctx, after, visit); after == "" {
			return err
		}
	}
}

// Each does work that cannot be batched, for a few items at once.
func Each[T any](ctx context.Context, items []T, work func(context.Context, T) error) error {
	running, ctx := errgroup.WithContext(ctx)
	running.SetLimit(maxConcurrentKeys)
	for _, item := range items {
		running.Go(func() error {
			return panics.Catch(func() error { return work(ctx, item) })
		})
	}
	return running.Wait()
}

// Gather is Each for work that has results. They keep the order of the items.
func Gather[T, R any](ctx context.Context, items []T, work func(context.Context, T) ([]R, error)) (all []R, err error) {
	results, indexes := make([][]R, len(items)), make([]int, len(items))
	for i := range indexes {
		indexes[i] = i
	}
	err = Each(ctx, indexes, func(ctx context.Context, i int) (err error) {
		results[i], err = work(ctx, items[i])
		return err
	})
	for _, result := range results {
		all = append(all, result...)
	}
	return all, err
}
