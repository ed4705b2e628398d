package rediscache

import (
	"context"
	"time"

	"github.com/redis/go-redis/v9"

	"madang/internal/coalesce"
)

// sharedReads sends the reads of concurrent callers as one pipeline. It is only for a single server: on
// a cluster, one silent node would hold up callers who need nothing from it.
type sharedReads struct {
	client *redis.Client
	reads  coalesce.Reads[[]redis.Cmder, struct{}]
	// timeout covers a caller's wait for its turn too, so that a silent server costs it no more than one.
	timeout time.Duration
}

func newSharedReads(client *redis.Client) *sharedReads {
	s := &sharedReads{client: client, timeout: client.Options().ReadTimeout}
	s.reads = coalesce.NewReads(s.send)
	return s
}

// send leaves errors in the commands, since one caller's is not another's.
func (s *sharedReads) send(ctx context.Context, callers [][]redis.Cmder) ([]struct{}, error) {
	pipe := s.client.Pipeline()
	for _, commands := range callers {
		_ = pipe.BatchProcess(ctx, commands...) // It only queues them.
	}
	_, _ = pipe.Exec(ctx)
	return make([]struct{}, len(callers)), nil
}

// do sends the commands. If it fails they may still be in use, and must not be read.
func (s *sharedReads) do(ctx context.Context, commands []redis.Cmder) error {
	if s.timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, s.timeout)
		defer cancel()
	}
	_, err := s.reads.Do(ctx, commands)
	return outage(err)
}

// readShared is readEach for commands that change nothing. The results of a failed read may be zero.
func readShared[T any](ctx context.Context, s server, count int, queue func(pipe redis.Pipeliner, i int) func() T) ([]T, error) {
	if s.shared == nil || count == 0 {
		return readEach(ctx, s, count, queue)
	}
	pipe := s.client.Pipeline()
	takers := queueEach(pipe, count, queue)
	if err := s.shared.do(ctx, pipe.Cmds()); err != nil {
		return make([]T, count), err
	}
	return takeEach(takers), firstOutage(pipe.Cmds())
}
