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
	reads  coalesce.Reads[sharedRead, struct{}]
	// timeout covers a caller's wait for its turn too, so that a silent server costs it no more than one.
	timeout time.Duration
}

type sharedRead struct {
	commands []redis.Cmder
	began    time.Time
}

func newSharedReads(client *redis.Client) *sharedReads {
	s := &sharedReads{client: client, timeout: client.Options().ReadTimeout}
	s.reads = coalesce.NewReads(s.send)
	return s
}

// send leaves errors in the commands, since one caller's is not another's.
func (s *sharedReads) send(ctx context.Context, reads []sharedRead) ([]struct{}, error) {
	if s.timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithDeadline(ctx, reads[0].began.Add(s.timeout))
		defer cancel()
	}
	pipe := s.client.Pipeline()
	for _, read := range reads {
		_ = pipe.BatchProcess(ctx, read.commands...) // It only queues them.
	}
	_, _ = pipe.Exec(ctx)
	return make([]struct{}, len(reads)), nil
}

// readShared is readEach for commands that change nothing. The results of a failed read may be zero.
func readShared[T any](ctx context.Context, s server, count int, queue func(pipe redis.Pipeliner, i int) func() T) ([]T, error) {
	if s.shared == nil || count == 0 {
		return readEach(ctx, s, count, queue)
	}
	pipe := s.client.Pipeline()
	takers := queueEach(pipe, count, queue)
	if _, err := s.shared.reads.Do(ctx, sharedRead{pipe.Cmds(), time.Now()}); err != nil {
		return make([]T, count), outage(err) // The commands may still be in use.
	}
	return takeEach(takers), firstOutage(pipe.Cmds())
}
