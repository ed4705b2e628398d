// Package window keeps the newest part of long lists in Redis. A window is an unbroken run of a
// list's entries, from the newest down to a floor, so a reader can always go on in the store from
// the last entry it got. Entries are fixed-width strings, and the greater is the newer.
package window

import (
	"context"
	_ "embed" // for the script
	"fmt"

	"github.com/redis/go-redis/v9"

	"madang/internal/batch"
	"madang/internal/cache"
)

var (
	//go:embed window.lua
	source string
	script = redis.NewScript(source)
)

// Loader reads a list from its store, newest first, starting below before unless that is empty.
type Loader[L any] func(ctx context.Context, list L, before string, limit int) ([]string, error)

// Windows is a window for each list of one kind. L names a list.
type Windows[L fmt.Stringer] struct {
	store *cache.Store
	kind  string
	size  int
	load  Loader[L]
}

// New keeps up to size entries of each list that is being read.
func New[L fmt.Stringer](store *cache.Store, kind string, size int, load Loader[L]) *Windows[L] {
	return &Windows[L]{store: store, kind: kind, size: size, load: load}
}

// Add puts an entry, which the store already has, into those of the lists that have a window.
func (w *Windows[L]) Add(ctx context.Context, entry string, lists ...L) error {
	return w.run(ctx, batch.Map(lists, func(list L) cache.Invocation { return w.invoke(list, "add", entry) }))
}

// Remove takes entries, which the store has already lost, out of a list's window.
func (w *Windows[L]) Remove(ctx context.Context, list L, entries ...string) error {
	return w.run(ctx, batch.Map(entries, func(entry string) cache.Invocation { return w.invoke(list, "remove", entry) }))
}

// Page reads up to limit entries below before: from the window, and past its floor from the store.
func (w *Windows[L]) Page(ctx context.Context, list L, before string, limit int) ([]string, error) {
	entries, enough, err := w.Cached(ctx, list, before, limit)
	if enough || err != nil {
		return entries, err
	}
	if len(entries) > 0 {
		before = entries[len(entries)-1]
	}
	older, err := w.load(ctx, list, before, limit-len(entries))
	return append(entries, older...), err
}

// Cached is Page without the entries past the floor. enough says that Page would give no more.
func (w *Windows[L]) Cached(ctx context.Context, list L, before string, limit int) (entries []string, enough bool, err error) {
	if limit <= 0 {
		return nil, true, nil // go-redis takes a count of zero for no limit.
	}
	r := &reading[L]{windows: w, list: list, before: before, limit: limit}
	cache.Read(ctx, w.store, []*reading[L]{r}, func(token string, _ []*reading[L]) { err = r.fill(ctx, token) })
	// A stale window is better than an error.
	if r.exists {
		err = nil
	}
	return r.entries, r.enough, err
}

func (w *Windows[L]) keys(list L) (set, lock, journal, fresh string) {
	set = w.store.Key(w.kind, list.String())
	return set, set + ":lock", set + ":journal", set + ":fresh"
}

func (w *Windows[L]) invoke(list L, action string, args ...any) cache.Invocation {
	set, lock, journal, fresh := w.keys(list)
	return cache.Invocation{
		Keys: []string{set, lock, journal, fresh},
		Args: append([]any{action, w.size, cache.LockTTL.Milliseconds()}, args...),
	}
}

func (w *Windows[L]) run(ctx context.Context, runs []cache.Invocation) error {
	_, err := w.store.Run(ctx, script, runs...)
	return err
}
