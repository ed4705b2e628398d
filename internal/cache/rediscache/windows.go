package rediscache

import (
	"context"
	_ "embed" // for the script

	"github.com/redis/go-redis/v9"

	"madang/internal/batch"
	"madang/internal/cache"
)

var (
	//go:embed window.lua
	windowSource string
	windowScript = redis.NewScript(windowSource)
)

// The first byte of a member, as in window.lua.
const (
	floorMark = "a"
	entryMark = "e"
)

// windows implements cache.Windows. A window is a sorted set, and its lock, journal and deadline are
// keys that extend the set's.
type windows struct{ server }

func windowLock(key string) string     { return key + ":lock" }
func windowJournal(key string) string  { return key + ":journal" }
func windowDeadline(key string) string { return key + ":fresh" }

func windowKeys(key string) []string {
	return []string{key, windowLock(key), windowJournal(key), windowDeadline(key)}
}

func (w windows) Read(ctx context.Context, keys []string, before string, limit int) ([]cache.Window, error) {
	return readShared(ctx, w.server, len(keys), queueWindowRead(ctx, keys, before, limit))
}

func (w windows) Claim(ctx context.Context, keys []string, before string, limit int, token string) ([]cache.Claim[cache.Window], error) {
	return claimEach(ctx, w.server, batch.Map(keys, windowLock), token, queueWindowRead(ctx, keys, before, limit))
}

// queueWindowRead reads entries and floor with one command, so that they agree: the floor's marker sorts
// below every entry, and ends any range that reaches it.
func queueWindowRead(ctx context.Context, keys []string, before string, limit int) func(redis.Pipeliner, int) func() cache.Window {
	upper := "+"
	if before != "" {
		upper = "(" + entryMark + before
	}
	return func(pipe redis.Pipeliner, i int) func() cache.Window {
		members := pipe.ZRevRangeByLex(ctx, keys[i], &redis.ZRangeBy{Max: upper, Min: "-", Count: int64(limit)})
		deadline := pipe.Get(ctx, windowDeadline(keys[i]))
		return func() cache.Window {
			window := parseWindow(members.Val())
			window.FreshUntil, _ = deadline.Int64()
			return window
		}
	}
}

func parseWindow(members []string) cache.Window {
	window := cache.Window{Exists: len(members) > 0, Entries: make([]string, 0, len(members))}
	for _, member := range members {
		if mark, text := member[:1], member[1:]; mark == floorMark {
			window.Floor = text
		} else {
			window.Entries = append(window.Entries, text)
		}
	}
	return window
}

func (w windows) Release(ctx context.Context, keys []string, token string) error {
	return w.unlock(ctx, batch.Map(keys, windowLock), token)
}

func (w windows) Fill(ctx context.Context, key string, loaded cache.Window, size int, token string) error {
	args := []any{token, loaded.FreshUntil, cache.KeptFor.Milliseconds(), loaded.Floor}
	for _, entry := range loaded.Entries {
		args = append(args, entry)
	}
	_, err := w.run(ctx, windowScript, windowInvocation(key, "fill", size, args...))
	return err
}

func (w windows) Apply(ctx context.Context, changes []cache.WindowChange, size int) error {
	// Most lists have no window, and asking is far cheaper than a script. One that is opened after this
	// finds the change in the store.
	open := make(map[string]*redis.IntCmd, len(changes))
	err := w.pipeline(ctx, func(pipe redis.Pipeliner) {
		for _, change := range changes {
			if key := change.Key; open[key] == nil {
				open[key] = pipe.Exists(ctx, key, windowLock(key), windowJournal(key))
			}
		}
	})
	if err != nil {
		return err
	}
	var runs []invocation
	for _, change := range changes {
		action := "add"
		if change.Remove {
			action = "remove"
		}
		if open[change.Key].Val() > 0 {
			runs = append(runs, windowInvocation(change.Key, action, size, change.Entry))
		}
	}
	_, err = w.run(ctx, windowScript, runs...)
	return err
}

func (w windows) Drop(ctx context.Context, key string) error {
	return outage(w.client.Del(ctx, windowKeys(key)...).Err())
}

func windowInvocation(key, action string, size int, args ...any) invocation {
	return invocation{keys: windowKeys(key), args: append([]any{action, size, cache.LockTTL.Milliseconds()}, args...)}
}
