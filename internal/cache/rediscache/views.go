package rediscache

import (
	"context"
	_ "embed" // for the scripts
	"errors"
	"fmt"
	"strconv"

	"github.com/redis/go-redis/v9"

	"madang/internal/batch"
	"madang/internal/cache"
)

var (
	//go:embed raise.lua
	raiseSource string
	raiseScript = redis.NewScript(raiseSource)

	//go:embed record.lua
	recordSource string
	recordScript = redis.NewScript(recordSource)
)

// views implements cache.Views. Counting a view and marking it unsaved must be one script, and a
// script's keys must share a cluster slot. So all of a thing's keys extend that of its lane.
type views struct{ server }

// unsavedKey is a hash of counts by label. It has no TTL, so it is not evicted.
func unsavedKey(lane string) string { return lane + ":unsaved" }

func countKey(thing cache.Viewed) string  { return thing.Lane + ":" + thing.ID + ":count" }
func countLock(thing cache.Viewed) string { return countKey(thing) + ":lock" }

// seenKey is a hash of who viewed the thing in one period, and when.
func seenKey(thing cache.Viewed, period int64) string {
	return thing.Lane + ":" + thing.ID + ":seen:" + strconv.FormatInt(period, 10)
}

func (v views) Read(ctx context.Context, things []cache.Viewed) ([]cache.ViewCount, error) {
	if v.shared == nil || len(things) == 0 {
		return readEach(ctx, v.server, len(things), queueCountRead(ctx, things)) // On a cluster, MGET takes one slot only.
	}
	args := append(make([]any, 0, 1+len(things)), "mget")
	for _, thing := range things {
		args = append(args, countKey(thing))
	}
	replies, err := readShared(ctx, v.server, 1, func(pipe redis.Pipeliner, _ int) func() []string { return queueStrings(ctx, pipe, args) })
	counts := make([]cache.ViewCount, len(things))
	for i, reply := range replies[0] {
		counts[i] = countOf(strconv.Atoi(reply))
	}
	return counts, err
}

func (v views) Claim(ctx context.Context, things []cache.Viewed, token string) ([]cache.Claim[cache.ViewCount], error) {
	return claimEach(ctx, v.server, batch.Map(things, countLock), token, queueCountRead(ctx, things))
}

func queueCountRead(ctx context.Context, things []cache.Viewed) func(redis.Pipeliner, int) func() cache.ViewCount {
	return func(pipe redis.Pipeliner, i int) func() cache.ViewCount {
		read := pipe.Get(ctx, countKey(things[i]))
		return func() cache.ViewCount { return countOf(read.Int()) }
	}
}

func countOf(views int, err error) cache.ViewCount {
	return cache.ViewCount{Views: views, Known: err == nil}
}

func (v views) Release(ctx context.Context, things []cache.Viewed, token string) error {
	return v.unlock(ctx, batch.Map(things, countLock), token)
}

func (v views) Raise(ctx context.Context, things []cache.Viewed, saved []int) ([]cache.ViewCount, error) {
	runs := make([]invocation, len(things))
	for i, thing := range things {
		runs[i] = invocation{keys: []string{countKey(thing), unsavedKey(thing.Lane)}, args: []any{thing.Label, saved[i], cache.KeptFor.Milliseconds()}}
	}
	results, err := v.run(ctx, raiseScript, runs...)
	return batch.Map(results, func(result *redis.Cmd) cache.ViewCount { return countOf(result.Int()) }), err
}

func (v views) Record(ctx context.Context, view cache.View) (count cache.ViewCount, counted bool, err error) {
	thing, now, quiet := view.Of, view.At.UnixMilli(), view.Quiet.Milliseconds()
	period := now / quiet
	keys := []string{countKey(thing), unsavedKey(thing.Lane), seenKey(thing, period-1), seenKey(thing, period), seenKey(thing, period+1)}
	outcome, err := recordScript.Run(ctx, v.client, keys, thing.Label, view.Visitor, now, quiet, cache.KeptFor.Milliseconds()).Int64Slice()
	if err != nil {
		return count, false, outage(err) // That is nil for the script's "unknown".
	}
	return cache.ViewCount{Views: int(outcome[0]), Known: true}, outcome[1] == 1, nil
}

func (v views) Unsaved(ctx context.Context, lanes []string, limit int) ([][]cache.UnsavedViews, error) {
	fields, err := readEach(ctx, v.server, len(lanes), func(pipe redis.Pipeliner, i int) func() []redis.KeyValue {
		return pipe.HRandFieldWithValues(ctx, unsavedKey(lanes[i]), limit).Val
	})
	unsaved := make([][]cache.UnsavedViews, len(lanes))
	for i := range lanes {
		for _, field := range fields[i] {
			views, malformed := strconv.Atoi(field.Value)
			if malformed != nil {
				err = errors.Join(err, fmt.Errorf("%q=%q is not an unsaved count", field.Key, field.Value))
				continue
			}
			unsaved[i] = append(unsaved[i], cache.UnsavedViews{Label: field.Key, Views: views})
		}
	}
	return unsaved, err
}
