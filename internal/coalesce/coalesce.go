// Package coalesce combines concurrent requests for one key into batches, as a group commit does. A lone
// request runs at once. Those that arrive while a batch runs form the next batch. So a request's work always
// starts after its call began, and has ended when the call returns its result.
package coalesce

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"madang/internal/fault"
	"madang/internal/panics"
	"madang/internal/stack"
)

const (
	batchSize  = 256
	maxWaiting = 16 * batchSize
	// crowded is a batch so large that events may be waiting to be handled, which no pause should slow.
	crowded      = 24
	batchTimeout = 8 * time.Second
)

// Queue runs one batch at a time for each key.
type Queue[K comparable, Request, Result any] struct {
	work       func(context.Context, K, []Request) ([]Result, error)
	gap        time.Duration
	apartUntil atomic.Int64

	mu sync.Mutex
	// queues has an entry for each key whose batch is running.
	queues map[K][]*waiter[Request, Result]
}

type waiter[Request, Result any] struct {
	caller  context.Context
	request Request
	result  Result
	err     error
	done    chan struct{}
}

// New takes the work, which gives a result for each request, or fails them all. It must be safe to repeat.
func New[K comparable, Request, Result any](work func(context.Context, K, []Request) ([]Result, error)) *Queue[K, Request, Result] {
	return &Queue[K, Request, Result]{work: work, queues: map[K][]*waiter[Request, Result]{}}
}

// WithoutResults is New for work that only succeeds or fails.
func WithoutResults[K comparable, Request any](work func(context.Context, K, []Request) error) *Queue[K, Request, struct{}] {
	return New(func(ctx context.Context, key K, requests []Request) ([]struct{}, error) {
		return make([]struct{}, len(requests)), work(ctx, key, requests)
	})
}

// paceGap is too short for a person to notice, and long enough to gather many events on a busy site.
const paceGap = 20 * time.Millisecond

// Paced spaces out the starts of a key's batches, so that steady traffic makes a few large ones. A request on
// a quiet site still runs at once. It is for work that nobody is waiting for.
func (q *Queue[K, Request, Result]) Paced() *Queue[K, Request, Result] {
	q.gap = paceGap
	return q
}

// apartFor is how long requests stay apart after one has met an outage.
const apartFor = 30 * time.Second

// DoOrAlone is Do for a batch that spans shards, and whose work may also run side by side. One shard that is
// down fails a whole batch, and its requests keep coming back. So after such a failure each request runs by
// itself for a while, and those of the other shards get through.
func (q *Queue[K, Request, Result]) DoOrAlone(ctx context.Context, key K, request Request) (result Result, err error) {
	if time.Now().UnixNano() >= q.apartUntil.Load() {
		if result, err = q.Do(ctx, key, request); !fault.Is(err, fault.Unavailable) {
			return result, err
		}
	}
	results, err := q.work(ctx, key, []Request{request})
	if fault.Is(err, fault.Unavailable) {
		q.apartUntil.Store(time.Now().Add(apartFor).UnixNano())
	}
	if err != nil {
		return result, err
	}
	return results[0], nil
}

// Do returns the request's result. If ctx ends first, the work may still be done.
func (q *Queue[K, Request, Result]) Do(ctx context.Context, key K, request Request) (none Result, err error) {
	w := &waiter[Request, Result]{caller: ctx, request: request, done: make(chan struct{})}
	q.mu.Lock()
	queue, isRunning := q.queues[key]
	if len(queue) >= maxWaiting {
		q.mu.Unlock()
		return none, fault.Outage("this request", errors.New("too many like it are waiting"))
	}
	q.queues[key] = append(queue, w)
	q.mu.Unlock()
	if !isRunning {
		go q.runUntilEmpty(key)
	}
	select {
	case <-w.done:
		return w.result, w.err
	case <-ctx.Done():
		return none, ctx.Err()
	}
}

func (q *Queue[K, Request, Result]) runUntilEmpty(key K) {
	stack.Reserve()
	for batch := q.nextBatch(key); len(batch) > 0; batch = q.nextBatch(key) {
		began := time.Now()
		q.runAndReply(key, batch)
		if len(batch) < crowded {
			time.Sleep(q.gap - time.Since(began))
		}
	}
}

func (q *Queue[K, Request, Result]) runAndReply(key K, batch []*waiter[Request, Result]) {
	results, err := q.run(key, batch)
	// An outage fails the whole batch. Any other error may come from one bad request, so each is retried
	// alone.
	tryAlone := len(batch) > 1 && fault.Is(err, fault.Internal)
	for i, w := range batch {
		if tryAlone && w.caller.Err() == nil {
			q.runAndReply(key, batch[i:i+1])
			continue
		}
		w.err = err
		if err == nil {
			w.result = results[i]
		}
		close(w.done)
	}
}

// nextBatch takes waiters off the queue. It drops those whose callers have given up, because such a request
// could undo what its caller has done since.
func (q *Queue[K, Request, Result]) nextBatch(key K) (batch []*waiter[Request, Result]) {
	q.mu.Lock()
	defer q.mu.Unlock()
	queue := q.queues[key]
	for ; len(queue) > 0 && len(batch) < batchSize; queue = queue[1:] {
		if queue[0].caller.Err() == nil {
			batch = append(batch, queue[0])
		}
	}
	if len(batch) == 0 {
		delete(q.queues, key)
	} else {
		q.queues[key] = queue
	}
	return batch
}

// run does the work with the values of the first caller's context, such as its trace. It does not stop if
// that caller gives up, since the others still wait.
func (q *Queue[K, Request, Result]) run(key K, batch []*waiter[Request, Result]) ([]Result, error) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(batch[0].caller), batchTimeout)
	defer cancel()
	requests := make([]Request, len(batch))
	for i, w := range batch {
		requests[i] = w.request
	}
	results, err := panics.CatchResult(func() ([]Result, error) { return q.work(ctx, key, requests) })
	if err == nil && len(results) != len(requests) {
		return nil, fmt.Errorf("a batch of %d requests gave %d results", len(requests), len(results))
	}
	return results, err
}
