package archive

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"sync"
	"time"

	"madang/internal/admin/verify"
	"madang/internal/clock"
	"madang/internal/store/instance"
)

// clockSkew is how far an archive may be ahead of the clock without a warning.
const clockSkew = time.Minute

var (
	errRunning    = errors.New("the site is running, or another import is, or one was killed in the last ten seconds; stop it and try again")
	errHasContent = errors.New("the site already has content, and was left as it is; import into a new --data folder, or on servers a new --namespace")
)

// Import fills an unused site from an archive: Begin, Load and then Complete. From Begin until
// Complete its databases bear a mark, which keeps the site from starting.
type Import struct {
	Databases []Database
	From      Source
	Log       *slog.Logger
	Now       clock.Clock
	// Exclusive says that a lock keeps other processes out. A recent ping is then from a process that has
	// died.
	Exclusive bool
	// Dangling is told of each reference that leads nowhere. Without it, none are looked for.
	Dangling func(verify.Difference)

	retrying bool
	// seen keeps the site from making an imported ID again.
	seen instance.ImportedIDs
}

// Begin marks the databases, unless the site is running or has content.
func (i *Import) Begin(ctx context.Context) error {
	used := false
	for _, db := range i.Databases {
		running, badPings := instance.AnyAlive(ctx, db.base())
		previous, badMark := instance.ReadImport(ctx, db.base())
		unused, badTables := db.isUnused(ctx)
		if err := errors.Join(badPings, badMark, badTables); err != nil {
			return db.failed(err)
		}
		if running && !i.Exclusive {
			return errRunning
		}
		i.retrying, used = i.retrying || previous.Unfinished, used || !unused
	}
	if used && !i.retrying {
		return errHasContent
	}
	return i.mark(ctx, i.Databases, true)
}

// Load empties the databases and stores the archive's records.
func (i *Import) Load(ctx context.Context) (Counts, error) {
	defer i.keepAlive(ctx)()
	for _, db := range i.Databases {
		if err := db.wipe(ctx); err != nil {
			return nil, db.failed(err)
		}
		if i.retrying { // The import before may have ended while it had dropped some.
			if err := db.SQL.CreateIndexes(ctx, db.Schema.Tables...); err != nil {
				return nil, db.failed(err)
			}
		}
	}
	counts, err := i.load(ctx)
	if err != nil {
		return nil, err
	}
	if err := i.reserveIDs(ctx); err != nil || i.Dangling == nil {
		return counts, err
	}
	// This comes before deriving, which drops the likes of a comment that is not there.
	return counts, verify.Report(ctx, ReferenceChecks(i.Databases), verify.Options{
		Settled: func(context.Context) bool { return true },
		Note: func(note verify.Note) {
			if note.Difference != nil {
				i.Dangling(*note.Difference)
			}
		},
	})
}

// reserveIDs keeps the site from making an imported ID again, and warns of those that are dated ahead.
func (i *Import) reserveIDs(ctx context.Context) error {
	now := i.Now()
	if latest := slices.Max(i.seen[:]); latest.Time().After(now.Add(clockSkew)) {
		i.Log.Warn("the archive has records that are dated in the future, which sort above new ones until then; check its dates and this machine's clock",
			"id", latest, "dated", latest.Time(), "now", now)
	}
	for _, db := range i.Databases {
		if err := i.seen.Reserve(ctx, db.base(), now); err != nil {
			return err
		}
	}
	return nil
}

// Complete clears the marks, in the reverse of the order in which Begin set them.
func (i *Import) Complete(ctx context.Context) error {
	backward := slices.Clone(i.Databases)
	slices.Reverse(backward)
	return i.mark(ctx, backward, false)
}

func (i *Import) mark(ctx context.Context, databases []Database, unfinished bool) error {
	state := instance.Import{Unfinished: unfinished}
	for _, db := range databases {
		if err := instance.WriteImport(ctx, db.base(), state); err != nil {
			return db.failed(err)
		}
	}
	return nil
}

// keepAlive pings until stop is called. Without pings a second import would take this one for dead, and wipe
// its rows.
func (i *Import) keepAlive(ctx context.Context) (stop func()) {
	ping := func(at time.Time) {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), instance.PingInterval)
		defer cancel()
		_ = instance.PingImport(ctx, i.Databases[0].base(), at) // If the database is down, the inserts say so.
	}
	done := make(chan struct{})
	var pinging sync.WaitGroup
	pinging.Go(func() {
		for {
			ping(time.Now())
			select {
			case <-time.After(instance.PingInterval):
			case <-done:
				ping(time.Unix(0, 0))
				return
			}
		}
	})
	return func() { close(done); pinging.Wait() }
}
