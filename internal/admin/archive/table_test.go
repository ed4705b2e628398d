package archive_test

import (
	"bytes"
	"context"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"madang/ent/basedb/migrate"
	"madang/ent/basedb/outbox"
	"madang/internal/admin/archive"
	"madang/internal/clock"
	"madang/internal/ids"
	"madang/internal/store/sqldb"
	"madang/internal/teststores"
)

// importRows imports an archive of one record, for which the loader adds the given rows to the outbox
// table. That table stands in for a subgraph's.
func importRows(t *testing.T, rows ...archive.Row) error {
	var file bytes.Buffer
	w := archive.NewWriter(&file, 1)
	require.NoError(t, w.Write(&receiptRecord{ID: 1}))
	_, err := w.Finish()
	require.NoError(t, err)
	from, err := archive.NewReader(&file)
	require.NoError(t, err)

	part := archive.Part{Records: []archive.Record{&receiptRecord{}}, Import: func(_ context.Context, into *archive.Target) (archive.Loader, error) {
		table := into.Table(outbox.Table)
		return archive.Loader{Load: func(archive.Record) error {
			for _, row := range rows {
				table.Add(row)
			}
			return nil
		}}, nil
	}}
	db := archive.Database{Name: "base", Part: part, Schema: sqldb.Schema{Tables: migrate.Tables}, SQL: teststores.New(t).OpenBase(t)}
	load := archive.Import{Databases: []archive.Database{db}, From: from, Log: teststores.Log(t), Now: clock.System}
	require.NoError(t, load.Begin(t.Context()))
	_, err = load.Load(t.Context())
	return err
}

func outboxRow(id ids.ID) archive.Row {
	return archive.Row{
		outbox.FieldTrace: "trace", outbox.FieldTopic: "topic", outbox.FieldPayload: []byte("payload"),
		outbox.FieldCreatedAt: archive.Instant(time.Now()), outbox.FieldShardKey: 7, outbox.FieldID: id, outbox.FieldLane: 1,
	}
}

func TestImportRefusesRowThatLacksColumn(t *testing.T) {
	t.Parallel()
	row := outboxRow(1)
	delete(row, outbox.FieldTrace) // It has a default, so the database would take the row.
	err := importRows(t, row)
	require.EqualError(t, err, "line 2: the import gives no value for outbox.trace")
}

func TestImportRefusesRowWithUnknownColumn(t *testing.T) {
	t.Parallel()
	row := outboxRow(1)
	row["colour"] = "red"
	err := importRows(t, row)
	require.EqualError(t, err, "line 2: the import gives a value for outbox.colour, which does not exist")
}
