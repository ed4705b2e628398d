package coalesce_test

import (
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"

	"madang/internal/batch"
	"madang/internal/coalesce"
	"madang/internal/fault"
)

func TestCallersWhoQueueShareTheNextBatch(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		batches, finish := make(chan []int, 10), make(chan error)
		doubler := coalesce.New(func(_ context.Context, _ string, numbers []int) ([]int, error) {
			batches <- numbers
			return batch.Map(numbers, func(n int) int { return 2 * n }), <-finish
		})
		var callers sync.WaitGroup
		call := func(ctx context.Context, n, want int, wantErr error) {
			callers.Go(func() {
				got, err := doubler.Do(ctx, "key", n)
				assert.Equal(t, want, got)
				assert.Equal(t, wantErr, err)
			})
			synctest.Wait()
		}
		failure := errors.New("the first batch fails")
		impatient, giveUp := context.WithCancel(t.Context())

		call(t.Context(), 1, 0, failure)
		call(t.Context(), 2, 4, nil)
		call(impatient, 3, 0, context.Canceled)
		call(t.Context(), 4, 8, nil)
		giveUp()
		finish <- failure
		finish <- nil
		callers.Wait()

		assert.Equal(t, []int{1}, <-batches)
		assert.Equal(t, []int{2, 4}, <-batches)
	})
}

func TestABadRequestFailsAlone(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const bad = 2
		failure, queued := errors.New("cannot be stored"), make(chan struct{})
		store := coalesce.WithoutResults(func(_ context.Context, _ string, numbers []int) error {
			<-queued
			if slices.Contains(numbers, bad) {
				return failure
			}
			return nil
		})
		var callers sync.WaitGroup
		outcomes := make([]error, 4)
		for n := range outcomes {
			callers.Go(func() { _, outcomes[n] = store.Do(t.Context(), "key", n) })
			synctest.Wait()
		}
		close(queued)
		callers.Wait()

		assert.Equal(t, []error{nil, nil, failure, nil}, outcomes)
	})
}

func TestBugInTheWorkFailsItsCallerAndFreesTheKey(t *testing.T) {
	echo := coalesce.New(func(_ context.Context, _ string, words []string) ([]string, error) {
		switch words[0] {
		case "panic":
			panic("a bug")
		case "forget":
			return nil, nil
		}
		return words, nil
	})
	for word, failure := range map[string]string{"panic": "panic: a bug", "forget": "gave 0 results"} {
		_, err := echo.Do(t.Context(), "key", word)
		assert.ErrorContains(t, err, failure)
		got, err := echo.Do(t.Context(), "key", "hello")
		assert.NoError(t, err)
		assert.Equal(t, "hello", got)
	}
}

func TestRequestsOfHealthyShardsGetPastThoseOfADeadOne(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var shared atomic.Int64
		queue := coalesce.WithoutResults(func(_ context.Context, _ string, shards []int) error {
			shared.Add(int64(min(len(shards)-1, 1)))
			if slices.Contains(shards, 0) {
				return fault.Outage("a shard", errors.New("it is down"))
			}
			return nil
		}).Paced()
		send := func(firstShard int) {
			var callers sync.WaitGroup
			for shard := firstShard; shard < 5; shard++ {
				callers.Go(func() {
					_, err := queue.DoOrAlone(t.Context(), "key", shard)
					assert.Equal(t, shard == 0, err != nil)
				})
				synctest.Wait()
			}
			callers.Wait()
		}
		_, err := queue.DoOrAlone(t.Context(), "key", 1) // The next ones queue behind its pause.
		assert.NoError(t, err)
		send(0)
		send(0)
		assert.EqualValues(t, 1, shared.Load(), "only the first five shared a batch")
		time.Sleep(time.Minute)
		send(1)
		assert.EqualValues(t, 2, shared.Load())
		time.Sleep(time.Minute)
	})
}
