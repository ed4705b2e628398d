package teststores

import (
	"database/sql"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/gofrs/flock"
	"github.com/stretchr/testify/require"
)

const (
	lotPatience = 10 * time.Minute
	// rowsAtOnce is below the 10,000 rows that Vitess lets one statement change.
	rowsAtOnce = 5000
)

// borrowLot takes a set of Vitess keyspaces that no test in any process is using, and empties it.
func borrowLot(t testing.TB, vitess string, lots []string) string {
	for giveUp := time.Now().Add(lotPatience); time.Now().Before(giveUp); time.Sleep(100 * time.Millisecond) {
		for _, lot := range lots {
			lock := flock.New(filepath.Join(os.TempDir(), fmt.Sprintf("madang-%x-%s.lock", crc32.ChecksumIEEE([]byte(vitess)), lot)))
			locked, err := lock.TryLock()
			require.NoError(t, err)
			if locked {
				t.Cleanup(func() { require.NoError(t, lock.Unlock()) })
				emptyLot(t, vitess, lot)
				return lot
			}
		}
	}
	require.FailNow(t, "no lot of Vitess keyspaces came free")
	return ""
}

func emptyLot(t testing.TB, vitess, lot string) {
	db, err := sql.Open("mysql", vitess)
	require.NoError(t, err)
	defer db.Close()
	db.SetMaxOpenConns(1) // USE holds for one connection.
	for _, shard := range column(t, db, "SHOW VITESS_SHARDS") {
		if !strings.HasPrefix(shard, lot+"_") {
			continue
		}
		_, err := db.ExecContext(t.Context(), "USE `"+strings.Replace(shard, "/", ":", 1)+"`")
		require.NoError(t, err)
		for _, table := range column(t, db, "SHOW TABLES") {
			if table != "goose_db_version" {
				emptyTable(t, db, table)
			}
		}
	}
}

func emptyTable(t testing.TB, db *sql.DB, table string) {
	for deleted := int64(rowsAtOnce); deleted == rowsAtOnce; {
		result, err := db.ExecContext(t.Context(), fmt.Sprintf("DELETE FROM `%s` LIMIT %d", table, rowsAtOnce))
		require.NoError(t, err)
		deleted, err = result.RowsAffected()
		require.NoError(t, err)
	}
}

func column(t testing.TB, db *sql.DB, query string) (values []string) {
	rows, err := db.QueryContext(t.Context(), query)
	require.NoError(t, err)
	defer rows.Close()
	for rows.Next() {
		var value string
		require.NoError(t, rows.Scan(&value))
		values = append(values, value)
	}
	require.NoError(t, rows.Err())
	return values
}
