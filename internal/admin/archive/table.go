package archive

import (
	"encoding/json"
	"fmt"
	"slices"

	entsql "entgo.io/ent/dialect/sql"
	"entgo.io/ent/dialect/sql/schema"
	"entgo.io/ent/dialect/sql/sqlgraph"
)

// A statement is sent when it has this many values, or this much text.
const (
	statementValues = 4000
	statementBytes  = 1 << 20
)

// largeRows is from where on a table is loaded without its indexes. Building one by a sort is several times as fast
// as adding rows to it in no order.
const largeRows = 5000

// idColumn is the primary key of every table.
const idColumn = "id"

// Row is one row's values, by the names of their columns.
type Row map[string]any

// Table gathers rows into multi-row inserts.
type Table struct {
	target *Target
	name   string
	model  *schema.Table
	// columns is all of the table's columns, in the order of its ent schema.
	columns []string
	// inserting is full while a statement runs. Two at once on one table could deadlock.
	inserting chan struct{}

	// These two belong to the statement that runs.
	inserted int
	isLarge  bool

	// values holds the queued rows one after another.
	values              []any
	bytes               int
	firstLine, lastLine int64
}

// Table prepares inserts into one of the subgraph's tables. A duplicate key fails the import.
func (t *Target) Table(name string) *Table {
	table := &Table{target: t, name: name, inserting: make(chan struct{}, 1)}
	for _, declared := range t.database.Schema.Tables {
		if declared.Name == name {
			table.model = declared
			for _, column := range declared.Columns {
				table.columns = append(table.columns, column.Name)
			}
		}
	}
	t.tables = append(t.tables, table)
	return table
}

// Add queues a row. It must name every column of the table, or the import fails: a new column that was
// forgotten here would otherwise get its default in every restored row.
func (t *Table) Add(row Row) {
	start := len(t.values)
	if err := t.appendValues(row); err != nil {
		t.values = t.values[:start]
		line := t.target.from.Line()
		t.target.writes.Go(func() error { return atLines(line, line, err) })
		return
	}
	t.lastLine = t.target.from.Line()
	if start == 0 {
		t.firstLine = t.lastLine
	}
	if len(t.values) >= statementValues || t.bytes >= statementBytes {
		t.flush()
	}
}

func (t *Table) appendValues(row Row) error {
	for _, column := range t.columns {
		value, given := row[column]
		if !given {
			return fmt.Errorf("the import gives no value for %s.%s", t.name, column)
		}
		if text, ok := value.(string); ok {
			t.bytes += len(text)
		}
		t.values = append(t.values, value)
	}
	if len(row) > len(t.columns) {
		return t.unknownColumn(row)
	}
	return nil
}

func (t *Table) unknownColumn(row Row) error {
	for column := range row {
		if !slices.Contains(t.columns, column) {
			return fmt.Errorf("the import gives a value for %s.%s, which does not exist", t.name, column)
		}
	}
	return nil
}

func (t *Table) flush() {
	if len(t.values) == 0 {
		return
	}
	values, first, last := t.values, t.firstLine, t.lastLine
	t.values, t.bytes = make([]any, 0, len(values)), 0
	t.inserting <- struct{}{}
	t.target.writes.Go(func() error {
		defer func() { <-t.inserting }()
		return atLines(first, last, t.insert(values))
	})
}

func (t *Table) insert(values []any) error {
	if t.inserted += len(values) / len(t.columns); t.inserted > largeRows && !t.isLarge {
		t.isLarge = true
		if err := t.target.database.SQL.DropIndexes(t.target.ctx, t.model); err != nil {
			return err
		}
	}
	insert := entsql.Dialect(t.target.DB.Dialect()).Insert(t.name).Columns(t.columns...)
	for row := range slices.Chunk(values, len(t.columns)) {
		insert.Values(row...)
	}
	statement, args := insert.Query()
	err := t.target.DB.Exec(t.target.ctx, statement, args, nil)
	if sqlgraph.IsUniqueConstraintError(err) {
		return fmt.Errorf("a record is a duplicate in %s: %w", t.name, err)
	}
	return err
}

// JSONList is the value of a column that holds a list as JSON, and NULL for an empty one. It is a string, as
// MySQL refuses bytes for such a column.
func JSONList[T any](items []T) (any, error) {
	if len(items) == 0 {
		return nil, nil
	}
	encoded, err := json.Marshal(items)
	return string(encoded), err
}
