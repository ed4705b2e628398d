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
	meter *cache.Meter
}

// New keeps up to size entries of each list that is being read.
func New[L fmt.Stringer](store *cache.Store, kind string, size int, load Loader[L]) *Windows[L] {
	return &Windows[L]{store: store, kind: kind, size: size, load: load, meter: cache.NewMeter(kind)}
}

// Add puts an entry, which the store already has, into those of the lists that have a window.
func (w *Windows[L]) Add(ctx context.Context, entry string, lists ...L) error {
	// Most lists have none, and asking is far cheaper than a script. One that is opened after this
	// finds the entry in the store.
	open := make([]*redis.IntCmd, len(lists))
	err := w.store.Pipeline(ctx, func(pipe redis.Pipeliner) {
		for i, list := range lists {
			set, lock, _, _ := w.keys(list)
			open[i] = pipe.Exists(ctx, set, lock)
		}
	})
	if err != nil {
		return err
	}
	var adds []cache.Invocation
	for i, list := range lists {
		if open[i].Val() > 0 {
			adds = append(adds, w.invoke(list, "add", entry))
		}
	}
	return w.run(ctx, adds)
}

// Remove takes entries, which the store has already lost, out of a list's window.
func (w *Windows[L]) Remove(ctx context.Context, list L, entries ...string) error {
	return w.run(ctx, batch.Map(entries, func(entry string) cache.Invocation { return w.invoke(list, "remove", entry) }))
}

// Drop makes the next reader load a list's window again, and voids a load that is under way.
func (w *Windows[L]) Drop(ctx context.Context, list L) error {
	set, lock, journal, fresh := w.keys(list)
	return cache.Outage(w.store.Redis.Del(ctx, set, lock, journal, fresh).Err())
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
