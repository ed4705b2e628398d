// Package instance is a process's row in its subgraph's database. The row shows that the process is
// alive and of which release, gives it a share of the outbox, and leases it a node number for its IDs.
//
// A process pings its row every 3 s, and counts as dead after 9 s. Its lease reserves a minute of time
// ahead, and a later holder of the number starts after that. So neither a second process nor a clock that
// was set back can repeat an ID. An import reserves the numbers of its IDs in the same way. A transaction
// that outlives its reservation runs again under a new one.
package instance

import (
	"context"
	"crypto/rand"
	"slices"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"

	"madang/ent/basedb"
	row "madang/ent/basedb/instance"
	"madang/ent/basedb/predicate"
	"madang/internal/clock"
	"madang/internal/release"
)

const (
	// PingInterval is how often Ping must be called.
	PingInterval = 3 * time.Second
	deadAfter    = 3 * PingInterval
)

// Instance is this process.
type Instance struct {
	db       *basedb.Client
	now      clock.Clock
	holder   string
	renewing *semaphore.Weighted
	lease    atomic.Pointer[Lease]
	left     atomic.Bool
}

// Join registers the process. db must commit each statement by itself.
func Join(ctx context.Context, db *basedb.Client, now clock.Clock) (*Instance, error) {
	i := &Instance{db: db, now: now, holder: release.Mark(rand.Text()), renewing: semaphore.NewWeighted(1)}
	return i, i.claim(ctx)
}

// Ping keeps the process alive and its lease ahead of the clock.
func (i *Instance) Ping(ctx context.Context) error {
	if err := i.renewing.Acquire(ctx, 1); err != nil {
		return err
	}
	defer i.renewing.Release(1)
	lease := *i.lease.Load()
	lease.until = lease.idTime().Add(reservation)
	held, err := i.updateOwnRow(&lease).SetPingedAt(clock.System()).SetReservedUntil(lease.until).Save(ctx)
	if err != nil {
		return err
	}
	if held == 0 {
		// The process was silent for so long that another took its number.
		return i.claim(ctx)
	}
	i.lease.Store(&lease)
	return nil
}

// Rank returns this process's index among the live processes, and how many those are.
func (i *Instance) Rank(ctx context.Context) (rank, living int, err error) {
	self := i.lease.Load().node
	nodes, err := i.db.Instance.Query().
		Where(row.Or(row.ID(self), pingedAround(clock.System()))).
		Order(row.ByID()).IDs(ctx)
	return max(0, slices.Index(nodes, self)), max(1, len(nodes)), err
}

// pingedAround selects the rows that look alive. A ping from the future was made before the clock was set
// back, and proves nothing.
func pingedAround(now time.Time) predicate.Instance {
	return row.And(row.PingedAtGT(now.Add(-deadAfter)), row.PingedAtLT(now.Add(deadAfter)))
}

// Leave gives up the process's outbox lanes and the rest of its lease, so that others need not wait for them
// to expire. From then on the lease covers no ID, so a write that is still under way fails.
func (i *Instance) Leave(ctx context.Context) error {
	i.left.Store(true)
	lease := i.lease.Load()
	return i.updateOwnRow(lease).SetPingedAt(never).SetReservedUntil(lease.Last().Time().Add(time.Millisecond)).Exec(ctx)
}

func (i *Instance) updateOwnRow(lease *Lease) *basedb.InstanceUpdate {
	return i.db.Instance.Update().Where(row.ID(lease.node), row.Holder(i.holder))
}
