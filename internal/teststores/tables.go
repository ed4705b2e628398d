package teststores

import (
	"database/sql"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"madang/internal/store/sqldb"
)

const rowsPerInsert = 500

// Tables reaches a subgraph's rows behind its back, for what the API cannot show or do quickly.
type Tables struct {
	t  testing.TB
	db *sql.DB
}

// Tables connects to a subgraph's database until the test ends.
func (s Stores) Tables(t testing.TB, subgraph string) *Tables {
	if s.MySQL != "" {
		return &Tables{t, s.Database(t, subgraph)}
	}
	db, err := sql.Open("sqlite", filepath.Join(s.Folder, subgraph+".db")+"?_pragma=busy_timeout(30000)")
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, db.Close()) })
	return &Tables{t, db}
}

// Rows counts the rows of a table. from may go on with a WHERE clause.
func (ts *Tables) Rows(from string, args ...any) (count int) {
	assert.NoError(ts.t, ts.db.QueryRowContext(ts.t.Context(), "SELECT COUNT(*) FROM "+from, args...).Scan(&count))
	return count
}

// Exec changes rows. The statement may span shards.
func (ts *Tables) Exec(statement string, args ...any) {
	_, err := ts.db.ExecContext(ts.t.Context(), strings.Replace(statement, " ", " "+sqldb.EachShardAlone+" ", 1), args...)
	require.NoError(ts.t, err)
}

// Insert writes rows. into names the table and its columns.
func (ts *Tables) Insert(into string, rows [][]any) {
	for chunk := range slices.Chunk(rows, rowsPerInsert) {
		tuple := ",(?" + strings.Repeat(",?", len(chunk[0])-1) + ")"
		ts.Exec("INSERT INTO "+into+" VALUES "+strings.Repeat(tuple, len(chunk))[1:], slices.Concat(chunk...)...)
	}
}

// Plan is how SQLite would run a statement, a step on each line.
func (ts *Tables) Plan(statement string) (plan string) {
	steps, err := ts.db.QueryContext(ts.t.Context(), "EXPLAIN QUERY PLAN "+statement, make([]any, strings.Count(statement, "?"))...)
	require.NoError(ts.t, err)
	defer steps.Close()
	for steps.Next() {
		var step string
		require.NoError(ts.t, steps.Scan(new(int), new(int), new(int), &step))
		plan += step + "\n"
	}
	require.NoError(ts.t, steps.Err())
	return plan
}

// Text runs a query that gives one value.
func (ts *Tables) Text(query string, args ...any) (text string) {
	require.NoError(ts.t, ts.db.QueryRowContext(ts.t.Context(), query, args...).Scan(&text))
	return text
}
