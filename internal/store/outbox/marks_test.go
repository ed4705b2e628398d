package outbox

import (
	"strings"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/stretchr/testify/require"

	"madang/ent/basedb"
	row "madang/ent/basedb/outbox"
	"madang/internal/clock"
	"madang/internal/events/stream"
	"madang/internal/ids"
	"madang/internal/store/instance"
	"madang/internal/teststores"
)

var notes = stream.Topic[string]{Name: "notes"}

// idleOutbox runs no workers, so that the test decides what happens in which order.
type idleOutbox struct {
	*Outbox
	t      *testing.T
	broker *teststores.Broker
	lastID ids.ID
}

func newIdleOutbox(t *testing.T) *idleOutbox {
	stores, broker := teststores.New(t), teststores.StartBroker(t)
	stores.NATS = broker.URL
	db := basedb.Connect(stores.OpenBase(t).Autocommit())
	self, err := instance.Join(t.Context(), db, clock.System)
	require.NoError(t, err)
	bus := stores.OpenBus(t, stream.Topology{notes.Name: {"reader"}, stream.Lost.Name: {"reader"}})
	return &idleOutbox{Outbox: &Outbox{reads: db, writes: db, bus: bus, self: self}, t: t, broker: broker}
}

func (o *idleOutbox) add(count int, text string) (added []stream.Message) {
	for range count {
		messages, err := Add(o.t.Context(), o.writes, func() ids.ID { o.lastID++; return o.lastID }, notes.Event(0, text))
		require.NoError(o.t, err)
		added = append(added, messages...)
	}
	return added
}

// send publishes, as soon as a broker that has restarted lets it.
func (o *idleOutbox) send(messages []stream.Message) {
	teststores.Until(o.t, func() bool { return o.publish(o.t.Context(), messages) == nil })
}

// losses checks the marks, and counts the reports so far.
func (o *idleOutbox) losses() int {
	ctx := o.t.Context()
	teststores.Until(o.t, func() bool {
		if o.bus.Sync(ctx) != nil {
			return false
		}
		_, err := o.checkMarks(ctx)
		return err == nil
	})
	return o.reads.Outbox.Query().Where(row.Topic(stream.Lost.Name)).CountX(ctx)
}

func TestRestartsRepeatsAndPurgesAreNoLoss(t *testing.T) {
	t.Parallel()
	o := newIdleOutbox(t)
	require.Zero(t, o.losses())
	first := o.add(3, "a")
	o.send(first)
	o.send(o.add(1, "b"))
	o.send(first)
	require.NoError(t, o.bus.Purge(t.Context()))
	o.broker.Restart(func(*server.Options) {})
	require.Zero(t, o.losses())
	o.send(o.add(1, "c"))
	require.Zero(t, o.losses())
}

func TestEachLossOfAcknowledgedEventsIsReportedOnce(t *testing.T) {
	t.Parallel()
	for name, lose := range map[string]func(o *idleOutbox, rollBack func()){
		"the last event": func(_ *idleOutbox, rollBack func()) { rollBack() },
		"all storage": func(o *idleOutbox, _ func()) {
			o.broker.Restart(func(options *server.Options) { options.StoreDir += "/empty" })
		},
		"the last event, whose number new events have passed": func(o *idleOutbox, rollBack func()) {
			rollBack()
			o.send(o.add(5, "new"))
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			o := newIdleOutbox(t)
			o.send(o.add(2, "synced"))
			rollBack := o.broker.Snapshot()
			o.send(o.add(1, "not synced"))
			require.Zero(t, o.losses())
			lose(o, rollBack)
			require.Equal(t, 1, o.losses())
			o.send(o.add(1, "later"))
			require.Equal(t, 1, o.losses())
		})
	}
}

func TestEventsThatAreTooLargeWaitWithoutHoldingUpTheRest(t *testing.T) {
	t.Parallel()
	o, ctx := newIdleOutbox(t), t.Context()
	relayLeaves := func(rows int) (err error) {
		teststores.Until(t, func() bool {
			for more := true; more; more = more && err == nil {
				more, err = o.relayOnce(ctx)
			}
			return o.reads.Outbox.Query().CountX(ctx) == rows
		})
		return err
	}
	o.broker.Restart(func(options *server.Options) { options.MaxPayload = 2 << 10 })
	o.add(batchSize+1, strings.Repeat("long", 1<<10))
	o.add(1, "short")
	o.writes.Outbox.Update().SetCreatedAt(clock.System().Add(-time.Hour)).ExecX(ctx)
	require.ErrorContains(t, relayLeaves(batchSize+1), "maximum payload")
	require.Error(t, o.bus.Ping(ctx))

	o.broker.Restart(func(options *server.Options) { options.MaxPayload = 0 })
	require.NoError(t, relayLeaves(0))
}
