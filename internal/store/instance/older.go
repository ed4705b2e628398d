package instance

import (
	"context"
	"slices"
	"time"

	"madang/ent/basedb"
	row "madang/ent/basedb/instance"
	"madang/internal/clock"
	"madang/internal/ids"
	"madang/internal/release"
	"madang/internal/worker"
)

const watchInterval = 250 * time.Millisecond

func processes(db *basedb.Client) *basedb.InstanceQuery {
	return db.Instance.Query().Where(row.IDGT(importNode), row.IDLTE(ids.MaxNode))
}

func isOlder(process *basedb.Instance) bool { return release.Of(process.Holder) < release.Number }

// HasRunThisRelease reports whether a process of this release, or of a later one, has used the database.
func HasRunThisRelease(ctx context.Context, db *basedb.Client) (bool, error) {
	all, err := processes(db).All(ctx)
	return slices.ContainsFunc(all, func(process *basedb.Instance) bool { return !isOlder(process) }), err
}

// IsOlderAlive reports whether a process of an older release is using the database. It writes nothing.
//
// A recent ping is no proof, as its process may have been killed since. So this watches each such row
// until it is pinged again or counts as dead, which takes up to 9 s.
func IsOlderAlive(ctx context.Context, db *basedb.Client) (bool, error) {
	lastPings := map[string]time.Time{}
	for {
		recent, err := processes(db).Where(pingedAround(clock.System())).All(ctx)
		if err != nil || !slices.ContainsFunc(recent, isOlder) {
			return false, err
		}
		for _, process := range recent {
			if last, isKnown := lastPings[process.Holder]; isKnown && isOlder(process) && !last.Equal(process.PingedAt) {
				return true, nil
			}
			lastPings[process.Holder] = process.PingedAt
		}
		if !worker.Sleep(ctx, watchInterval) {
			return false, ctx.Err()
		}
	}
}
