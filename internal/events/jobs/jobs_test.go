package jobs_test

import (
	"context"
	"encoding/json"
	"errors"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"madang/ent/basedb"
	"madang/internal/clock"
	"madang/internal/events/handoff"
	"madang/internal/events/jobs"
	"madang/internal/events/stream"
	"madang/internal/fault"
	"madang/internal/ids"
	"madang/internal/store"
	"madang/internal/teststores"
	"madang/internal/worker"
)

// countdown is a job of Left chunks.
type countdown struct {
	Name string `json:"name"`
	Left int    `json:"left"`
}

var kind = jobs.Kind[countdown]{Name: "countdown"}

// named is the ID of the job that is asked about.
const named ids.ID = 7

type fixture struct {
	t      *testing.T
	now    *clock.Manual
	bus    *stream.Bus
	db     *store.Database
	tables *teststores.Tables
	lastID ids.ID

	mu   sync.Mutex
	runs map[countdown]int
}

// start calls before ahead of each chunk.
func start(t *testing.T, before func(countdown) error) *fixture {
	t.Parallel()
	stores, workers := teststores.New(t), worker.NewGroup(teststores.Log(t))
	sql := stores.OpenBase(t)
	f := &fixture{t: t, now: clock.NewManual(time.Now()), tables: stores.Tables(t, "base"), runs: map[countdown]int{}}
	f.bus = stores.OpenBus(t, stream.Topology{kind.Name: {"base"}})
	t.Cleanup(workers.Stop)
	var err error
	f.db, err = store.Start(t.Context(), sql, f.bus, handoff.Sender{}, f.now.Now, workers)
	require.NoError(t, err)
	workers.Go(kind.Consumer(f.bus, "base", f.db, func(_ context.Context, work countdown) (*countdown, error) {
		if err := before(work); err != nil {
			return nil, err
		}
		f.mu.Lock()
		defer f.mu.Unlock()
		f.runs[work]++
		if work.Left--; work.Left == 0 {
			return nil, nil
		}
		return &work, nil
	}))
	return f
}

func (f *fixture) emit(event stream.Event) {
	require.NoError(f.t, store.Exec(f.t.Context(), store.New(f.db, basedb.Connect), func(tx *store.Tx[*basedb.Client]) error {
		tx.Emit(event)
		return nil
	}))
}

// deliver bypasses the outbox, so that the copies are in the broker when it returns.
func (f *fixture) deliver(payload any, copies int) {
	text, err := json.Marshal(payload)
	require.NoError(f.t, err)
	for range copies {
		f.lastID++
		_, err := f.bus.Publish(f.t.Context(), []stream.Message{{ID: f.lastID, Topic: kind.Name, Payload: text}})
		require.NoError(f.t, err)
	}
}

func (f *fixture) awaitBacklog(messages uint64) {
	teststores.Until(f.t, func() bool {
		for range 2 {
			waiting := f.tables.Rows("outbox")
			if backlog, err := f.bus.Backlog(f.t.Context()); waiting > 0 || backlog != messages || err != nil {
				return false
			}
		}
		return true
	})
}

func (f *fixture) ran(name string, left int) int {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.runs[countdown{name, left}]
}

func (f *fixture) rows() int { return f.tables.Rows("instances WHERE id >= ?", jobs.FirstRow) }

func (f *fixture) progress() jobs.Progress {
	progress, err := kind.Progress(f.t.Context(), f.db, named)
	assert.NoError(f.t, err)
	return progress
}

// stallAt keeps a job at one chunk, as an outage does, until goOn is set.
func stallAt(left int, goOn *atomic.Bool) func(countdown) error {
	return func(work countdown) error {
		if work.Left == left && !goOn.Load() {
			return fault.Outage("a peer", errors.New("down"))
		}
		return nil
	}
}

func TestCopiesThatRunAtOnceLeaveOneChain(t *testing.T) {
	const copies = 3
	var arrived atomic.Int32
	together := make(chan struct{})
	f := start(t, func(work countdown) error {
		if work.Left == 5 && arrived.Add(1) == copies {
			close(together)
		}
		<-together
		return nil
	})
	// A named job keeps its row, so that a copy which is slow to finish cannot take it for a new one.
	f.deliver(kind.StartAs(named, 1, countdown{"a", 5}).Payload, copies)
	teststores.Until(t, func() bool { return f.progress().Finished })
	f.awaitBacklog(0)
	assert.Equal(t, copies, f.ran("a", 5))
	for left := 1; left < 5; left++ {
		assert.Equal(t, 1, f.ran("a", left))
	}
}

func TestLateCopyIsDroppedAndAFinishedJobLeavesNoRow(t *testing.T) {
	var goOn atomic.Bool
	f := start(t, stallAt(2, &goOn))
	first := kind.Start(1, countdown{"a", 4}).Payload
	f.deliver(first, 1)
	teststores.Until(t, func() bool { return f.ran("a", 3) == 1 })
	f.deliver(first, 1)
	f.awaitBacklog(1)
	assert.Equal(t, 1, f.rows())

	goOn.Store(true)
	teststores.Until(t, func() bool { return f.ran("a", 1) == 1 })
	f.awaitBacklog(0)
	assert.Equal(t, 1, f.ran("a", 4))
	assert.Zero(t, f.rows())
}

func TestProgressCanBeAskedUntilTheRowIsSwept(t *testing.T) {
	var goOn atomic.Bool
	f := start(t, stallAt(1, &goOn))
	assert.Zero(t, f.progress())
	f.emit(kind.StartAs(named, 1, countdown{"a", 3}))
	teststores.Until(t, func() bool { return f.progress() == jobs.Progress{Chunks: 2} })
	goOn.Store(true)
	teststores.Until(t, func() bool { return f.progress() == jobs.Progress{Chunks: 3, Finished: true} })

	f.emit(kind.StartAs(named, 1, countdown{"a", 3}))
	f.awaitBacklog(0)
	assert.Equal(t, 1, f.ran("a", 3), "a second start under one ID")

	for _, wantRows := range []int{1, 0} {
		f.now.Advance(4 * 24 * time.Hour)
		_, err := f.db.SweepJobs(t.Context())
		require.NoError(t, err)
		assert.Equal(t, wantRows, f.rows())
	}
}

func TestEndlessJobsLetAShortOneFinish(t *testing.T) {
	f := start(t, func(countdown) error { return nil })
	for range 20 { // More than there are handlers.
		f.emit(kind.Start(1, countdown{"long", 1 << 30}))
	}
	f.emit(kind.Start(1, countdown{"short", 3}))
	teststores.Until(t, func() bool { return f.ran("short", 1) > 0 })
}

func TestPayloadThatIsOnlyTheWorkRunsAsAJob(t *testing.T) {
	f := start(t, func(countdown) error { return nil })
	f.deliver(countdown{"released", 3}, 1)
	teststores.Until(t, func() bool { return f.ran("released", 1) == 1 })
}
