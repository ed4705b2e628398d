// Package archive moves a whole site through one file of JSON Lines: a header, one record a line, and
// a trailer that counts them. Each subgraph declares its own records. docs/archives.md has the format.
package archive

import (
	"context"
	"time"

	"entgo.io/ent/dialect"

	"madang/internal/ids"
)

const (
	format = "madang-archive"
	// version rises with any change that an older release could not read.
	version     = 2
	trailerType = "end"
	// maxLine is several times the longest record that the API can make.
	maxLine = 4 << 20
)

// Record is a pointer to a struct that is one line's data. Its fields of type ids.ID are required, unless
// they are omitempty.
type Record interface {
	// RecordType is the record's name in the file.
	RecordType() string
	// RowID is the primary key of the row that the record was exported from.
	RowID() ids.ID
}

// Part is a subgraph's share of an archive. The zero value is for one that holds only derived data.
type Part struct {
	// Records has an empty one of each type that the subgraph owns.
	Records []Record
	// Tables are those that the records come from. The primary key of each is a Snowflake named id.
	Tables []string
	// Owns gives the tables of each kind of thing that others refer to, such as "user". A row may move from one
	// of them to a later one.
	Owns map[string][]string
	// References says, by table, what must exist for its rows to make sense.
	References map[string]References
	// IsUnused is for a subgraph whose first start makes rows. Any other is unused if Tables are empty.
	IsUnused func(context.Context, dialect.Driver) (bool, error)
	// Export writes the subgraph's records, up to the writer's LastID.
	Export func(context.Context, dialect.Driver, *Writer) error
	// Import prepares to fill the subgraph's empty database.
	Import func(context.Context, *Target) (Loader, error)
}

// Source is where an import's records come from: a Reader, or a converter of another forum's files.
type Source interface {
	// Each hands over every record, in an order that an archive may have. known has an empty one of each type.
	Each(ctx context.Context, known []Record, take func(Record) error) error
	// Line is where the latest record came from, or zero if no line can be named.
	Line() int64
}

// Loader sees every record, in order, and turns those that its subgraph owns into rows. It makes no derived
// data: the subgraph's checks do, once all rows are stored.
type Loader struct {
	Load func(Record) error
}

// Counts says how many records of each type an archive has.
type Counts map[string]int64

// Total is the number of records.
func (c Counts) Total() (records int64) {
	for _, n := range c {
		records += n
	}
	return records
}

// Progress is told now and then how many records are done.
type Progress func(records int64)

const progressStep = 1000

func (p Progress) report(records int64) {
	if p != nil && records%progressStep == 0 {
		p(records)
	}
}

type header struct {
	Format     string    `json:"format"`
	Version    int       `json:"version"`
	ExportedAt time.Time `json:"exportedAt"`
	LastID     ids.ID    `json:"lastId"`
}

// envelope is each line after the header.
type envelope struct {
	Type string `json:"type"`
	Data any    `json:"data"`
}

// Instant is a time as every database keeps it: in UTC, to the microsecond.
func Instant(t time.Time) time.Time { return t.UTC().Truncate(time.Microsecond) }

// OptionalInstant is Instant for a time that may be absent.
func OptionalInstant(t *time.Time) *time.Time {
	if t == nil {
		return nil
	}
	return new(Instant(*t))
}
