package rediscache

import (
	"context"
	_ "embed" // for the script
	"slices"
	"strconv"
	"strings"

	"github.com/redis/go-redis/v9"

	"madang/internal/batch"
	"madang/internal/cache"
)

var (
	//go:embed put.lua
	putSource string
	putScript = redis.NewScript(putSource)
)

// longMark starts no JSON. With a size after it, it stands in for a long value.
const longMark = "#"

// entries implements cache.Entries. A row is a hash. A part has the fields NAME, NAME:version and
// NAME:fresh, and NAME:long if its value is long. Its lock is a key of its own.
type entries struct{ server }

func partLock(key, part string) string { return key + ":" + part + ":lock" }

func partLocks(keys []string, part string) []string {
	return batch.Map(keys, func(key string) string { return partLock(key, part) })
}

func (e entries) Read(ctx context.Context, keys, parts []string) ([][]cache.Entry, error) {
	var fields []any
	for _, part := range parts {
		fields = append(fields, part, part+":fresh")
	}
	replies, err := readShared(ctx, e.server, len(keys), func(pipe redis.Pipeliner, i int) func() []string {
		return queueStrings(ctx, pipe, slices.Concat([]any{"hmget", keys[i]}, fields))
	})
	rows := cache.NewRows(len(keys), len(parts))
	for i, row := range rows {
		for part := range row {
			row[part] = parseEntry(replies[i], 2*part)
		}
	}
	return rows, err
}

// parseEntry takes a value and its deadline out of the answer to an HMGET, which is empty if that failed.
func parseEntry(fields []string, at int) (entry cache.Entry) {
	if at >= len(fields) {
		return entry
	}
	value := fields[at]
	if size, isLong := strings.CutPrefix(value, longMark); isLong {
		entry.LongSize, _ = strconv.Atoi(size)
	} else {
		entry.JSON = value
	}
	if deadline := fields[at+1]; deadline != "" {
		entry.FreshUntil, _ = strconv.ParseInt(deadline, 10, 64)
	}
	return entry
}

func (e entries) ReadLong(ctx context.Context, keys []string, part string) ([]string, error) {
	return readEach(ctx, e.server, len(keys), func(pipe redis.Pipeliner, i int) func() string {
		return pipe.HGet(ctx, keys[i], part+":long").Val
	})
}

func (e entries) Claim(ctx context.Context, keys []string, part, token string) ([]cache.Claim[cache.Entry], error) {
	return claimEach(ctx, e.server, partLocks(keys, part), token, func(pipe redis.Pipeliner, i int) func() cache.Entry {
		read := queueStrings(ctx, pipe, []any{"hmget", keys[i], part, part + ":fresh"})
		return func() cache.Entry { return parseEntry(read(), 0) }
	})
}

func (e entries) Release(ctx context.Context, keys []string, part, token string) error {
	return e.unlock(ctx, partLocks(keys, part), token)
}

func (e entries) Put(ctx context.Context, part string, puts []cache.Put) ([]string, error) {
	results, err := e.run(ctx, putScript, batch.Map(puts, func(put cache.Put) invocation {
		args := []any{part, put.Version, put.JSON, put.KeptFor.Milliseconds(), cache.LongValue}
		if put.Token != "" {
			args = append(args, put.Token, put.FreshUntil)
		}
		return invocation{keys: []string{put.Key, partLock(put.Key, part)}, args: args}
	})...)
	return batch.Map(results, func(result *redis.Cmd) string {
		newer, _ := result.Val().(string)
		return newer
	}), err
}

func (e entries) Expire(ctx context.Context, keys []string, part string) error {
	return e.deleteFields(ctx, keys, part, part+":fresh")
}

func (e entries) Forget(ctx context.Context, keys []string, part string) error {
	return e.deleteFields(ctx, keys, part, part, part+":long", part+":version", part+":fresh")
}

// deleteFields ends the part's lock first, so that a load which is under way cannot bring them back.
func (e entries) deleteFields(ctx context.Context, keys []string, part string, fields ...string) error {
	return e.pipeline(ctx, func(pipe redis.Pipeliner) {
		for _, key := range keys {
			pipe.Del(ctx, partLock(key, part))
			pipe.HDel(ctx, key, fields...)
		}
	})
}
