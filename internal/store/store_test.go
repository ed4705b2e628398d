package store_test

import (
	"context"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"madang/ent/basedb"
	"madang/internal/clock"
	"madang/internal/events/handoff"
	"madang/internal/events/stream"
	"madang/internal/fault"
	"madang/internal/ids"
	"madang/internal/store"
	"madang/internal/teststores"
	"madang/internal/worker"
)

var notes = stream.Topic[string]{Name: "notes"}

type tx = store.Tx[*basedb.Client]

type fixture struct {
	*store.Store[*basedb.Client]
	now     *clock.Manual
	bus     *stream.Bus
	workers *worker.Group
}

func start(t *testing.T, stores teststores.Stores) fixture {
	sql := stores.OpenBase(t)
	f := fixture{now: clock.NewManual(time.Now()), bus: stores.OpenBus(t, stream.Topology{notes.Name: {"reader"}}), workers: worker.NewGroup(teststores.Log(t))}
	t.Cleanup(f.workers.Stop)
	db, err := store.Start(t.Context(), sql, f.bus, handoff.Sender{}, f.now.Now, f.workers)
	require.NoError(t, err)
	f.Store = store.New(db, basedb.Connect)
	return f
}

// create writes a row and an event, and then ends as finish says.
func (f fixture) create(ctx context.Context, note string, finish func() error) (ids.ID, error) {
	request, err := store.NewRequest(1, new("key"), note)
	if err != nil {
		return 0, err
	}
	return store.Write(ctx, f.Store, func(tx *tx) (ids.ID, error) {
		id, isRetry, err := tx.Admit(ctx, 1, request)
		if isRetry || err != nil {
			return id, err
		}
		ending := finish()
		tx.Emit(notes.Event(1, note))
		return id, ending
	})
}

func succeed() error { return nil }

func TestFailedWriteLeavesNoRowAndNoEvent(t *testing.T) {
	f, ctx := start(t, teststores.New(t)), t.Context()
	_, err := f.create(ctx, "refused", func() error { return io.EOF })
	require.ErrorIs(t, err, io.EOF)
	_, err = f.create(ctx, strings.Repeat("<", 200_000), succeed)
	require.ErrorContains(t, err, "too large")
	_, err = f.create(ctx, "past every lease", func() error { f.now.Advance(time.Hour); return nil })
	require.True(t, fault.Is(err, fault.Unavailable), err)
	require.Zero(t, f.Read.Receipt.Query().CountX(ctx))

	_, err = f.create(ctx, "kept", succeed)
	require.NoError(t, err)
	teststores.Until(t, func() bool { return f.Read.Outbox.Query().CountX(ctx) == 0 })
	backlog, err := f.bus.Backlog(ctx)
	require.NoError(t, err)
	require.EqualValues(t, 1, backlog)
}

func TestWriteThatOutlivesItsLeaseCommitsOnceUnderANewOne(t *testing.T) {
	f, ctx := start(t, teststores.New(t)), t.Context()
	later := f.now.Now().Add(time.Hour)
	id, err := f.create(ctx, "slow", func() error { f.now.Set(later); return nil })
	require.NoError(t, err)
	require.Equal(t, []ids.ID{id}, f.Read.Receipt.Query().IDsX(ctx))
	require.True(t, f.Read.Instance.GetX(ctx, int64(id.Node())).ReservedUntil.After(id.Time()))
	teststores.Until(t, func() bool { return f.Read.Outbox.Query().CountX(ctx) == 0 })
	backlog, err := f.bus.Backlog(ctx)
	require.NoError(t, err)
	require.EqualValues(t, 1, backlog)
}

func TestIdempotencyKeyNamesOneResultForADay(t *testing.T) {
	f, ctx := start(t, teststores.New(t)), t.Context()
	first, err := f.create(ctx, "same", succeed)
	require.NoError(t, err)
	again, err := f.create(ctx, "same", succeed)
	require.NoError(t, err)
	require.Equal(t, first, again)
	_, err = f.create(ctx, "other", succeed)
	require.True(t, fault.Is(err, fault.Conflict), err)

	f.now.Advance(25 * time.Hour)
	later, err := f.create(ctx, "other", succeed)
	require.NoError(t, err)
	require.Greater(t, later, first)
}

func TestEventCommittedWhileTheBrokerIsDownArrivesLater(t *testing.T) {
	stores, broker := teststores.New(t), teststores.StartBroker(t)
	stores.NATS = broker.URL
	f, heard := start(t, stores), make(chan string, 10)
	f.workers.Go(stream.Consumer(f.bus, "reader", notes, func(_ context.Context, note string) error { heard <- note; return nil }))
	broker.Stop()
	_, err := f.create(t.Context(), "patient", succeed)
	require.NoError(t, err)
	require.Equal(t, 1, f.Read.Outbox.Query().CountX(t.Context()))
	broker.Start()
	require.Equal(t, "patient", teststores.Receive(t, heard))
}
