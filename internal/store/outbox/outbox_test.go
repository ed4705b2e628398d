package outbox_test

import (
	"testing"
	"time"

	"entgo.io/ent/dialect"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"madang/ent/basedb"
	"madang/internal/clock"
	"madang/internal/events/stream"
	"madang/internal/ids"
	"madang/internal/store/instance"
	"madang/internal/store/outbox"
	"madang/internal/teststores"
	"madang/internal/worker"
)

func TestLivingProcessesSplitAndRelayWhatADeadOneLeft(t *testing.T) {
	const events = 300
	stores, ctx := teststores.New(t), t.Context()
	sql, topic := stores.OpenBase(t), stream.Topic[int]{Name: "numbers"}
	db, bus := basedb.Connect(sql.Autocommit()), stores.OpenBus(t, stream.Topology{topic.Name: {"reader"}})
	require.NoError(t, sql.Transact(ctx, func(tx dialect.Driver) error {
		for n := 1; n <= events; n++ {
			if _, err := outbox.Add(ctx, basedb.Connect(tx), func() ids.ID { return ids.ID(n) }, topic.Event(ids.ID(n)<<22, n)); err != nil {
				return err
			}
		}
		return nil
	}))
	// The dead process ran before the clock was set back.
	db.Outbox.UpdateOneID(1).SetCreatedAt(clock.System().Add(time.Hour)).ExecX(ctx)
	self, err := instance.Join(ctx, db, clock.System)
	require.NoError(t, err)
	other, err := instance.Join(ctx, db, clock.System)
	require.NoError(t, err)
	leftInLanes := func() (left [2]int) {
		assert.NoError(t, other.Ping(ctx))
		for _, row := range db.Outbox.Query().AllX(ctx) {
			left[row.Lane%2]++
		}
		return left
	}
	before := leftInLanes()
	require.Greater(t, min(before[0], before[1]), events/4)

	workers := worker.NewGroup(teststores.Log(t))
	defer workers.Stop()
	outbox.Start(workers, db, db, bus, self)
	teststores.Until(t, func() bool { return leftInLanes()[0] == 0 })
	require.Equal(t, before[1], leftInLanes()[1])

	require.NoError(t, other.Leave(ctx))
	teststores.Until(t, func() bool { return db.Outbox.Query().CountX(ctx) == 0 })
	backlog, err := bus.Backlog(ctx)
	require.NoError(t, err)
	require.EqualValues(t, events, backlog)
}
