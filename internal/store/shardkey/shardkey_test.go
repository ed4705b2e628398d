package shardkey_test

import (
	stdsql "database/sql"
	"testing"

	"entgo.io/ent/dialect"
	"entgo.io/ent/dialect/sql"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	_ "modernc.org/sqlite"

	"madang/internal/ids"
	"madang/internal/store/shardkey"
)

func TestSQLiteSeeksByIDAndStillChecksTheKey(t *testing.T) {
	db, err := stdsql.Open("sqlite", ":memory:")
	require.NoError(t, err)
	defer db.Close()
	db.SetMaxOpenConns(1)
	_, err = db.ExecContext(t.Context(), `CREATE TABLE posts (id integer PRIMARY KEY, board integer, hidden bool);
		CREATE INDEX by_board ON posts (board, hidden, id); INSERT INTO posts VALUES (1, 10, 0), (2, 30, 0), (3, 10, 0)`)
	require.NoError(t, err)
	selector := sql.Dialect(dialect.SQLite).Select("SUM(id)").From(sql.Table("posts")).Where(sql.In("id", 1, 2))
	shardkey.In("board", []ids.ID{10, 20, 10})(selector)
	query, args := selector.Query()

	var sum, step int
	var plan string
	require.NoError(t, db.QueryRowContext(t.Context(), query, args...).Scan(&sum))
	assert.Equal(t, 1, sum)
	require.NoError(t, db.QueryRowContext(t.Context(), "EXPLAIN QUERY PLAN "+query, args...).Scan(&step, &step, &step, &plan))
	assert.Contains(t, plan, "PRIMARY KEY")
}
