// Package budget bounds the memory that clients can make a process use.
//
// An operation has an account, which travels in its context. Code that is about to allocate in
// proportion to what a client chose calls Spend first. A little is free, since the number of
// operations is bounded elsewhere. To spend more, the account needs a slot in a tier, and the larger a
// tier's accounts may grow, the fewer slots it has.
//
// One pool of bytes would be simpler, but operations that each hold a part and wait for the rest would
// deadlock, and small ones would queue behind them. Here an account only ever waits for a higher tier,
// the highest waits for nothing, and a small operation never waits at all.
//
// Bytes that are on their way to or from a client last as long as that client likes, so they are not
// in an account. Buffers bounds those.
package budget

import (
	"context"
	"math"
	"sync/atomic"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"madang/internal/fault"
)

// Sizes, in bytes.
const (
	KiB = 1 << 10
	MiB = 1 << 20
)

// LargestOperation is the most that a query or a mutation may spend. The heaviest page of the default
// size takes about 100 MiB: its answer, that answer parsed, and the response.
const LargestOperation = 128 * MiB

// smallOperation is more than an ordinary page takes.
const smallOperation = MiB

var (
	errBusy = fault.Busy("--max-large-operations", "the site is busy with large operations", time.Second)

	refused = promauto.NewCounter(prometheus.CounterOpts{
		Name: "madang_memory_refusals_total", Help: "Operations that were refused for the memory that they needed.",
	})
)

// Budget opens accounts, and holds the slots that they share.
type Budget struct {
	// Unsent is where its results wait to be read. While they pile up, large work is held back.
	Unsent *Buffers

	free  int
	tiers []tier
	// queue is how many bytes the accounts that wait for a slot may ask for together, and patience is
	// how long each waits.
	queue    int64
	patience time.Duration
	waiting  atomic.Int64
}

type tier struct {
	bytes int
	slots chan struct{}
}

func newTier(bytes, slots int) tier { return tier{bytes, make(chan struct{}, slots)} }

// ForOperations is the budget of queries and mutations, of which large may be of the largest size at
// once. Its patience is within the deadline of an internal call.
func ForOperations(large int, unsent *Buffers) *Budget {
	return &Budget{
		free: smallOperation, tiers: []tier{newTier(8*MiB, 4*large), newTier(LargestOperation, large)},
		queue: int64(large) * LargestOperation, patience: 3 * time.Second, Unsent: unsent,
	}
}

// ForMessages is the budget of subscriptions' messages. One comment wakes all its watchers at once,
// and none of them can ask again, so they all wait their turn. The turns are few, as every step of
// another reader's request queues for a processor behind all the messages that have one.
func ForMessages(large int, unsent *Buffers) *Budget {
	return &Budget{
		free: 4 * KiB, tiers: []tier{newTier(256*KiB, 4*large), newTier(8*MiB, 2*large)},
		queue: math.MaxInt64, patience: time.Minute, Unsent: unsent,
	}
}

// enter takes a slot in the lowest tier that allows an account to spend total.
func (b *Budget) enter(ctx context.Context, total int) (*tier, error) {
	for i := range b.tiers {
		if t := &b.tiers[i]; total <= t.bytes {
			return t, b.await(ctx, t, int64(total))
		}
	}
	return nil, fault.OverLimit(fault.OperationTooLarge, "the operation needs more than %d MiB of memory; ask for smaller pages", b.tiers[len(b.tiers)-1].bytes/MiB)
}

func (b *Budget) await(ctx context.Context, t *tier, total int64) error {
	defer b.waiting.Add(-total)
	if b.waiting.Add(total) > b.queue {
		return errBusy
	}
	ctx, cancel := context.WithTimeout(ctx, b.patience)
	defer cancel()
	select {
	case t.slots <- struct{}{}:
	case <-ctx.Done():
		return errBusy
	}
	if !b.Unsent.awaitRoom(ctx) {
		t.leave()
		return errBusy
	}
	return nil
}

func (t *tier) leave() {
	if t != nil {
		<-t.slots
	}
}
