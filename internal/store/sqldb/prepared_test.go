package sqldb_test

import (
	"fmt"
	"path/filepath"
	"testing"

	entsql "entgo.io/ent/dialect/sql"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"madang/internal/store/sqldb"
)

func TestMoreQueriesThanStayPreparedAllGetTheirOwnAnswers(t *testing.T) {
	db, err := sqldb.OpenSQLite(t.Context(), filepath.Join(t.TempDir(), "steps.db"), versions(1))
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, db.Close()) })

	var readers errgroup.Group
	for reader := range 16 {
		readers.Go(func() error {
			for i := range 200 {
				var rows entsql.Rows
				addend := (7*reader + i) % 50
				if err := db.Driver().Query(t.Context(), fmt.Sprint("SELECT ? + ", addend), []any{i}, &rows); err != nil {
					return err
				}
				sum, err := entsql.ScanInt(rows)
				assert.NoError(t, err)
				assert.Equal(t, i+addend, sum)
				assert.NoError(t, rows.Close())
			}
			return nil
		})
	}
	require.NoError(t, readers.Wait())
}
