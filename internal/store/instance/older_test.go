package instance_test

import (
	"context"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"madang/ent/basedb"
	"madang/internal/clock"
	"madang/internal/store/instance"
	"madang/internal/teststores"
	"madang/internal/worker"
)

// withProcess returns a database in which a process has last pinged some seconds ago.
func withProcess(t *testing.T, holder string) *basedb.Client {
	db := connect(t, teststores.New(t))
	require.NoError(t, db.Instance.Create().SetID(1).SetHolder(holder).SetPingedAt(clock.System().Add(-7*time.Second)).SetReservedUntil(clock.System()).Exec(t.Context()))
	return db
}

func keepPinging(t *testing.T, db *basedb.Client) {
	lastPinged(t, db, 0)
	pings := worker.NewGroup(teststores.Log(t))
	t.Cleanup(pings.Stop)
	pings.Every(20*time.Millisecond, "ping", func(ctx context.Context) (bool, error) {
		return false, db.Instance.Update().SetPingedAt(clock.System()).Exec(ctx)
	})
}

func isOlderAlive(t *testing.T, db *basedb.Client) bool {
	isAlive, err := instance.IsOlderAlive(t.Context(), db)
	require.NoError(t, err)
	return isAlive
}

const firstReleaseHolder = "Q2XK7PJM4TBVW6HZ3RDNF5YCLA"

func TestOnlyAnOlderProcessThatStillPingsIsAlive(t *testing.T) {
	t.Parallel()
	assert.False(t, isOlderAlive(t, withProcess(t, firstReleaseHolder)), "it was killed")

	for holder, isOlder := range map[string]bool{firstReleaseHolder: true, "release 1000: A": false} {
		db := withProcess(t, holder)
		keepPinging(t, db)
		assert.Equal(t, isOlder, isOlderAlive(t, db), holder)
	}
}

func TestProcessOfThisReleaseIsNotOlder(t *testing.T) {
	t.Parallel()
	db := connect(t, teststores.New(t))
	join(t, db, clock.System)
	keepPinging(t, db)
	assert.False(t, isOlderAlive(t, db))

	for db, want := range map[*basedb.Client]bool{db: true, withProcess(t, firstReleaseHolder): false} {
		hasRun, err := instance.HasRunThisRelease(t.Context(), db)
		require.NoError(t, err)
		assert.Equal(t, want, hasRun)
	}
}
