package archive

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"

	"entgo.io/ent/dialect"
	"golang.org/x/sync/errgroup"

	"madang/internal/store/sqldb"
)

// Target is where a subgraph's loader puts its rows. Writes run while later lines are being read, and
// the first that fails ends the import.
type Target struct {
	// DB commits each statement by itself.
	DB  dialect.Driver
	Log *slog.Logger
	// Again says that an earlier import was not finished. Its SQL rows have been wiped, but a loader that
	// writes to another store must empty that itself.
	Again bool

	schema sqldb.Schema
	*loading
}

// loading is what all targets of one import share.
type loading struct {
	ctx    context.Context
	from   *Reader
	writes *errgroup.Group
	tables []*Table
}

func (i *Import) load(ctx context.Context) error {
	l := &loading{from: i.From}
	l.writes, l.ctx = errgroup.WithContext(ctx)
	var loaders []Loader
	for _, db := range i.Databases {
		if db.Part.Import == nil {
			continue
		}
		i.From.register(db.Part.Records)
		loader, err := db.Part.Import(ctx, &Target{DB: db.SQL.Autocommit(), Log: i.Log, Again: i.retrying, schema: db.Schema, loading: l})
		if err != nil {
			return err
		}
		loaders = append(loaders, loader)
	}
	readErr := l.readRecords(loaders)
	// A failed write is reported first. It is about an earlier line, and may be why the reading stopped.
	return cmp.Or(l.writes.Wait(), readErr)
}

func (l *loading) readRecords(loaders []Loader) error {
	for l.ctx.Err() == nil {
		record, err := l.from.next()
		if err != nil {
			return l.from.atLine(err)
		}
		if record == nil {
			for _, table := range l.tables {
				table.flush()
			}
			return nil
		}
		for _, loader := range loaders {
			if err := loader.Load(record); err != nil {
				return l.from.atLine(fmt.Errorf("%s: %w", record.RecordType(), err))
			}
		}
	}
	return l.ctx.Err()
}
