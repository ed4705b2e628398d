package archive

import (
	"context"
	"fmt"
	"maps"
	"slices"

	entsql "entgo.io/ent/dialect/sql"

	"madang/internal/admin/verify"
	"madang/internal/batch"
	"madang/internal/ids"
)

const (
	rowsPerStretch = 5000
	// maxKnown bounds the IDs that are remembered to exist. Most rows name the same few users.
	maxKnown = 500_000
)

// References gives the kind of thing that each column names, such as "user". Zero names nothing.
type References map[string]string

// ReferenceChecks find the references that lead nowhere. They have no repair: the missing rows may only be in a
// database that was restored from too old a backup, and dropping what refers to them would lose that for good.
func ReferenceChecks(databases []Database) (checks []verify.Runner) {
	owners := &owners{databases: databases, known: map[referent]bool{}}
	for _, db := range databases {
		for _, table := range slices.Sorted(maps.Keys(db.Part.References)) {
			r := referrer{db: db, table: table, kinds: maps.Clone(db.Part.References[table]), owners: owners}
			maps.DeleteFunc(r.kinds, func(_, kind string) bool { return !owners.has(kind) })
			checks = append(checks, verify.Check[ids.ID]{What: "row of " + table, Walk: verify.Stretches(r.stretch), Compare: r.compare})
		}
	}
	return checks
}

type referent struct {
	kind string
	id   ids.ID
}

// owners looks things up in the databases that own them.
type owners struct {
	databases []Database
	known     map[referent]bool
}

// has is false if another process has the database.
func (o *owners) has(kind string) bool {
	return slices.ContainsFunc(o.databases, func(db Database) bool { return db.Part.Owns[kind] != nil })
}

// learn notes which of the things exist.
func (o *owners) learn(ctx context.Context, things []referent) error {
	if len(o.known) > maxKnown {
		clear(o.known)
	}
	for _, db := range o.databases {
		for kind, tables := range db.Part.Owns {
			for _, table := range tables {
				if err := o.lookUp(ctx, db, table, kind, things); err != nil {
					return db.failed(err)
				}
			}
		}
	}
	return nil
}

func (o *owners) lookUp(ctx context.Context, db Database, table, kind string, things []referent) error {
	var unknown []int64
	for _, thing := range things {
		if thing.kind == kind && !o.known[thing] {
			unknown = append(unknown, int64(thing.id))
		}
	}
	slices.Sort(unknown)
	for some := range slices.Chunk(slices.Compact(unknown), verify.PageSize) {
		var found []ids.ID
		if err := db.scan(ctx, db.builder().Select(idColumn).From(entsql.Table(table)).Where(entsql.In(idColumn, anys(some)...)), &found); err != nil {
			return err
		}
		for _, id := range found {
			o.known[referent{kind, id}] = true
		}
	}
	return nil
}

func anys[T any](values []T) []any { return batch.Map(values, func(value T) any { return value }) }

// referrer is a table whose rows refer to things.
type referrer struct {
	db     Database
	table  string
	kinds  References
	owners *owners
}

// stretch passes over the rows that are in order, so that only the others are compared.
func (r referrer) stretch(ctx context.Context, after ids.ID) (dangling []ids.ID, next ids.ID, err error) {
	suspects, rows, err := r.find(ctx, entsql.GT(idColumn, int64(after)))
	if len(rows) == rowsPerStretch {
		next = rows[len(rows)-1]
	}
	return batch.Map(suspects, func(s verify.Suspect[ids.ID]) ids.ID { return s.Key }), next, err
}

func (r referrer) compare(ctx context.Context, rows []ids.ID) ([]verify.Suspect[ids.ID], error) {
	suspects, _, err := r.find(ctx, entsql.In(idColumn, anys(rows)...))
	return suspects, err
}

// find reads rows before what they refer to, which is always made first. It reports each row's first missing thing.
func (r referrer) find(ctx context.Context, where *entsql.Predicate) (suspects []verify.Suspect[ids.ID], rows []ids.ID, err error) {
	columns := slices.Sorted(maps.Keys(r.kinds))
	rows, things, err := r.read(ctx, columns, where)
	if err != nil {
		return nil, nil, r.db.failed(err)
	}
	if err := r.owners.learn(ctx, things); err != nil {
		return nil, nil, err
	}
	for i, row := range rows {
		own := things[i*len(columns):][:len(columns)]
		if at := slices.IndexFunc(own, func(thing referent) bool { return thing.id != 0 && !r.owners.known[thing] }); at >= 0 {
			suspect := verify.Differs(row, row.String(), fmt.Sprintf("no %s %s", own[at].kind, own[at].id), "one for its "+columns[at])
			suspect.Lasting = true
			suspects = append(suspects, suspect)
		}
	}
	return suspects, rows, nil
}

// read gives a thing for each of each row's columns.
func (r referrer) read(ctx context.Context, columns []string, where *entsql.Predicate) (rows []ids.ID, things []referent, err error) {
	var found entsql.Rows
	statement, args := r.db.builder().Select(idColumn).AppendSelect(columns...).From(entsql.Table(r.table)).
		Where(where).OrderBy(idColumn).Limit(rowsPerStretch).Query()
	if err := r.db.SQL.Driver().Query(ctx, statement, args, &found); err != nil {
		return nil, nil, err
	}
	defer found.Close()
	values := make([]int64, 1+len(columns))
	targets := make([]any, len(values))
	for i := range values {
		targets[i] = &values[i]
	}
	for found.Next() {
		if err := found.Scan(targets...); err != nil {
			return nil, nil, err
		}
		rows = append(rows, ids.ID(values[0]))
		for i, column := range columns {
			things = append(things, referent{r.kinds[column], ids.ID(values[1+i])})
		}
	}
	return rows, things, found.Err()
}
