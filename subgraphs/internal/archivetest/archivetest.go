// Package archivetest checks that an archive carries every column of a subgraph's tables.
package archivetest

import (
	"bytes"
	"reflect"
	"testing"

	"entgo.io/ent/dialect"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"madang/internal/admin/archive"
	"madang/internal/clock"
	"madang/internal/ids"
	"madang/internal/teststores"
)

// RoundTrip imports the records into an empty database, requires its export to be the same, and returns it.
func RoundTrip(t *testing.T, database archive.Database, lastID ids.ID, records ...archive.Record) dialect.Driver {
	var given bytes.Buffer
	w := archive.NewWriter(&given, lastID)
	for _, record := range records {
		require.NoError(t, w.Write(record))
	}
	_, err := w.Finish()
	require.NoError(t, err)

	database.SQL = teststores.New(t).OpenSQL(t, database.Name, database.Schema)
	databases := []archive.Database{database}
	from, err := archive.NewReader(bytes.NewReader(given.Bytes()))
	require.NoError(t, err)
	load := archive.Import{Databases: databases, From: from, Log: teststores.Log(t), Now: clock.System}
	require.NoError(t, load.Begin(t.Context()))
	_, err = load.Load(t.Context())
	require.NoError(t, err)
	require.NoError(t, load.Complete(t.Context()))

	var exported bytes.Buffer
	_, err = archive.Export(t.Context(), databases, &exported, nil)
	require.NoError(t, err)
	_, want, _ := bytes.Cut(given.Bytes(), []byte("\n")) // The header has the time of the export.
	_, got, _ := bytes.Cut(exported.Bytes(), []byte("\n"))
	assert.Equal(t, string(want), string(got))
	return database.SQL.Driver()
}

// AssertEveryColumnIsSet fails for a field that is zero in all of the rows, unless it is one that archives leave out.
func AssertEveryColumnIsSet[Row any](t *testing.T, rows []*Row, leftOut ...string) {
	t.Helper()
	var neverSet []string
	for field := range reflect.TypeFor[Row]().Fields() {
		isSet := false
		for _, row := range rows {
			isSet = isSet || !reflect.ValueOf(row).Elem().FieldByIndex(field.Index).IsZero()
		}
		if field.IsExported() && !isSet {
			neverSet = append(neverSet, field.Name)
		}
	}
	assert.ElementsMatch(t, leftOut, neverSet, "give the test's records a value for each of these, and have the import store it")
}
