package archive

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"reflect"
	"slices"

	"entgo.io/ent/dialect"
	"entgo.io/ent/dialect/sql/schema"
	"golang.org/x/sync/errgroup"

	"madang/internal/batch"
	"madang/internal/ids"
)

// indexesAtOnce bounds the memory that sorting takes.
const indexesAtOnce = 2

// Target is where a subgraph's loader puts its rows. Writes run while later lines are being read, and
// the first that fails ends the import.
type Target struct {
	// DB commits each statement by itself.
	DB  dialect.Driver
	Log *slog.Logger
	// Again says that an earlier import was not finished. Its SQL rows have been wiped, but a loader that
	// writes to another store must empty that itself.
	Again bool

	database Database
	*loading
}

// loading is what all targets of one import share.
type loading struct {
	ctx    context.Context
	from   Source
	writes *errgroup.Group
	tables []*Table
}

func (i *Import) load(ctx context.Context) (Counts, error) {
	l := &loading{from: i.From}
	l.writes, l.ctx = errgroup.WithContext(ctx)
	var loaders []Loader
	var known []Record
	for _, db := range i.Databases {
		if db.Part.Import == nil {
			continue
		}
		loader, err := db.Part.Import(ctx, &Target{DB: db.SQL.Autocommit(), Log: i.Log, Again: i.retrying, database: db, loading: l})
		if err != nil {
			return nil, err
		}
		loaders, known = append(loaders, loader), append(known, db.Part.Records...)
	}
	counts := Counts{}
	readErr := i.From.Each(l.ctx, known, func(record Record) error {
		counts[record.RecordType()]++
		i.noteIDs(reflect.ValueOf(record).Elem())
		for _, loader := range loaders {
			if err := loader.Load(record); err != nil {
				return fmt.Errorf("%s: %w", record.RecordType(), err)
			}
		}
		return nil
	})
	if readErr == nil {
		for _, table := range l.tables {
			table.flush()
		}
	}
	// A failed write is reported first. It is about an earlier line, and may be why the reading stopped.
	if err := cmp.Or(l.writes.Wait(), readErr); err != nil {
		return nil, err
	}
	return counts, l.index(ctx)
}

func (i *Import) noteIDs(record reflect.Value) {
	for _, value := range record.Fields() {
		if value.Type() == idType {
			i.seen.Add(ids.ID(value.Int()))
		}
	}
}

// index builds what the large tables were loaded without. The databases work side by side.
func (l *loading) index(ctx context.Context) error {
	large := slices.DeleteFunc(l.tables, func(table *Table) bool { return !table.isLarge })
	building, ctx := errgroup.WithContext(ctx)
	building.SetLimit(indexesAtOnce)
	for _, tables := range batch.Group(large, func(table *Table) *Target { return table.target }) {
		building.Go(func() error {
			db := tables[0].target.database
			if err := db.SQL.CreateIndexes(ctx, batch.Map(tables, func(table *Table) *schema.Table { return table.model })...); err != nil {
				return db.failed(err)
			}
			return nil
		})
	}
	return building.Wait()
}
