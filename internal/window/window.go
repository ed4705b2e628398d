// Package window keeps the newest part of long lists in Redis. A window is an unbroken run of a
// list's entries, from the newest down to a floor, so a reader can always go on in the store from
// the last entry it got. Entries are fixed-width strings, and the greater is the newer.
package window

import (
	"context"
	_ "embed" // for the script

	"github.com/redis/go-redis/v9"

	"madang/internal/batch"
	"madang/internal/cache"
	"madang/internal/ids"
)

var (
	//go:embed window.lua
	source string
	script = redis.NewScript(source)
)

// Loader reads a list from its store, newest first, starting below before unless that is empty.
type Loader func(ctx context.Context, list ids.ID, before string, limit int) ([]string, error)

// Windows is a window for each list of one kind.
type Windows struct {
	store *cache.Store
	kind  string
	size  int
	load  Loader
}

// New keeps up to size entries of each list that is being read.
func New(store *cache.Store, kind string, size int, load Loader) *Windows {
	return &Windows{store: store, kind: kind, size: size, load: load}
}

// Add puts an entry, which the store already has, into those of the lists that have a window.
func (w *Windows) Add(ctx context.Context, entry string, lists ...ids.ID) error {
	return w.run(ctx, batch.Map(lists, func(list ids.ID) cache.Invocation { return w.invoke(list, "add", entry) }))
}

// Remove takes entries, which the store has already lost, out of a list's window.
func (w *Windows) Remove(ctx context.Context, list ids.ID, entries ...string) error {
	return w.run(ctx, batch.Map(entries, func(entry string) cache.Invocation { return w.invoke(list, "remove", entry) }))
}

// Page reads up to limit entries below before: from the window, and past its floor from the store.
func (w *Windows) Page(ctx context.Context, list ids.ID, before string, limit int) ([]string, error) {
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
func (w *Windows) Cached(ctx context.Context, list ids.ID, before string, limit int) (entries []string, enough bool, err error) {
	if limit <= 0 {
		return nil, true, nil // go-redis takes a count of zero for no limit.
	}
	r := &reading{windows: w, list: list, before: before, limit: limit}
	if r.read(ctx) != cache.Fresh {
		cache.Refresh(ctx, w.store, []*reading{r}, func(token string, _ []*reading) { err = r.fill(ctx, token) })
	}
	// A stale window is better than an error.
	if r.exists {
		err = nil
	}
	return r.entries, r.enough, err
}

func (w *Windows) keys(list ids.ID) (set, lock, journal, fresh string) {
	set = w.store.Key(w.kind, list.String())
	return set, set + ":lock", set + ":journal", set + ":fresh"
}

func (w *Windows) invoke(list ids.ID, action string, args ...any) cache.Invocation {
	set, lock, journal, fresh := w.keys(list)
	return cache.Invocation{
		Keys: []string{set, lock, journal, fresh},
		Args: append([]any{action, w.size, cache.LockTTL.Milliseconds()}, args...),
	}
}

func (w *Windows) run(ctx context.Context, runs []cache.Invocation) error {
	_, err := w.store.Run(ctx, script, runs...)
	return err
}
