package rediscache

import (
	"context"

	"github.com/redis/go-redis/v9"

	"madang/internal/batch"
)

// pipeline sends commands in one round trip. A missing key is no error.
func (s server) pipeline(ctx context.Context, queue func(redis.Pipeliner)) error {
	pipe := s.client.Pipeline()
	queue(pipe)
	commands, err := pipe.Exec(ctx)
	if err := outage(err); err != nil {
		return err
	}
	// Exec reports only the first error, and that may have been a missing key.
	return firstOutage(commands)
}

func firstOutage(commands []redis.Cmder) error {
	for _, command := range commands {
		if err := outage(command.Err()); err != nil {
			return err
		}
	}
	return nil
}

// readEach queues the commands for each of count keys, and collects their results after one round trip.
// queue returns the function that takes a key's result out of its commands.
func readEach[T any](ctx context.Context, s server, count int, queue func(pipe redis.Pipeliner, i int) func() T) ([]T, error) {
	var takers []func() T
	err := s.pipeline(ctx, func(pipe redis.Pipeliner) { takers = queueEach(pipe, count, queue) })
	return takeEach(takers), err
}

func queueEach[T any](pipe redis.Pipeliner, count int, queue func(pipe redis.Pipeliner, i int) func() T) []func() T {
	takers := make([]func() T, count)
	for i := range takers {
		takers[i] = queue(pipe, i)
	}
	return takers
}

func takeEach[T any](takers []func() T) []T {
	return batch.Map(takers, func(take func() T) T { return take() })
}

// queueStrings queues a command that answers with strings, where a missing one is empty. go-redis's own
// HMGet and MGet allocate twice for each.
func queueStrings(ctx context.Context, pipe redis.Pipeliner, args []any) func() []string {
	command := redis.NewStringSliceCmd(ctx, args...)
	_ = pipe.Process(ctx, command) // It only queues it.
	return command.Val
}

// invocation is the arguments of one run of a script.
type invocation struct {
	keys []string
	args []any
}

// run runs a script several times in one round trip.
func (s server) run(ctx context.Context, script *redis.Script, runs ...invocation) ([]*redis.Cmd, error) {
	results := make([]*redis.Cmd, len(runs))
	err := s.pipeline(ctx, func(pipe redis.Pipeliner) {
		for i, run := range runs {
			results[i] = script.EvalSha(ctx, pipe, run.keys, run.args...)
		}
	})
	if !redis.HasErrorPrefix(err, "NOSCRIPT") {
		return results, err
	}
	// Script.Run would do this by itself, but not inside a pipeline.
	err = s.pipeline(ctx, func(pipe redis.Pipeliner) {
		for i, run := range runs {
			if redis.HasErrorPrefix(results[i].Err(), "NOSCRIPT") {
				results[i] = script.Eval(ctx, pipe, run.keys, run.args...)
			}
		}
	})
	return results, err
}
