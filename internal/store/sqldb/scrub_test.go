package sqldb_test

import (
	"database/sql"
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"madang/internal/store/sqldb"
)

// A database of the first release was written without secure_delete.
func TestScrubLeavesNoDeletedTextAndChangesNoRow(t *testing.T) {
	for _, secureDelete := range []string{"0", "1"} {
		t.Run("secure_delete="+secureDelete, func(t *testing.T) {
			file := filepath.Join(t.TempDir(), "posts.db")
			db, err := sql.Open("sqlite", "file:"+file+"?_pragma=journal_mode(WAL)&_pragma=synchronous(OFF)&_pragma=secure_delete("+secureDelete+")")
			require.NoError(t, err)
			defer db.Close()
			db.SetMaxOpenConns(1)
			exec := func(statement string, values ...any) {
				_, err := db.ExecContext(t.Context(), statement, values...)
				require.NoError(t, err)
			}
			const posts = 3000
			random, kept := rand.New(rand.NewPCG(1, 2)), map[int]string{}
			write := func(id int) {
				word := []string{"<gone>", "<kept>"}[id%2]
				kept[id] = strings.Repeat(word, 1+random.IntN([]int{200, 200, 200, 3000}[random.IntN(4)]))
				exec("INSERT INTO posts VALUES (?1, ?2, ?3) ON CONFLICT (id) DO UPDATE SET body = ?3", id<<50, fmt.Sprint(random.Int(), word), kept[id])
			}
			exec("CREATE TABLE posts (id INTEGER PRIMARY KEY, title TEXT UNIQUE, body TEXT); BEGIN")
			for id := range posts {
				write(id)
				write(random.IntN(id + 1))
			}
			exec("COMMIT; DELETE FROM posts WHERE (id >> 50) % 2 = 0; PRAGMA wal_checkpoint(TRUNCATE)")
			remains := func() int {
				main, err := os.ReadFile(file)
				require.NoError(t, err)
				log, err := os.ReadFile(file + "-wal")
				require.NoError(t, err)
				return len(regexp.MustCompile("<gone>").FindAll(append(main, log...), -1))
			}
			require.Positive(t, remains(), "there is nothing to scrub")

			require.NoError(t, sqldb.ScrubSQLite(t.Context(), db))

			assert.Zero(t, remains())
			var verdict, body string
			require.NoError(t, db.QueryRowContext(t.Context(), "PRAGMA integrity_check").Scan(&verdict))
			assert.Equal(t, "ok", verdict)
			for id := 1; id < posts; id += 2 {
				require.NoError(t, db.QueryRowContext(t.Context(), "SELECT body FROM posts WHERE id = ?", id<<50).Scan(&body))
				require.Equal(t, kept[id], body)
			}
		})
	}
}

func TestScrubRefusesALayoutThatItCouldDamage(t *testing.T) {
	for name, layout := range map[string]struct {
		pragma   string
		reserved byte
	}{
		"auto_vacuum":    {pragma: "auto_vacuum = FULL"},
		"largest pages":  {pragma: "page_size = 65536"},
		"reserved bytes": {pragma: "page_size = 4096", reserved: 8},
	} {
		t.Run(name, func(t *testing.T) {
			file := filepath.Join(t.TempDir(), "posts.db")
			open := func(statements string) *sql.DB {
				db, err := sql.Open("sqlite", file)
				require.NoError(t, err)
				_, err = db.ExecContext(t.Context(), statements)
				require.NoError(t, err)
				return db
			}
			require.NoError(t, open("PRAGMA "+layout.pragma+"; PRAGMA user_version = 1").Close())
			if layout.reserved != 0 { // No statement sets it.
				page, err := os.ReadFile(file)
				require.NoError(t, err)
				page[20] = layout.reserved
				binary.BigEndian.PutUint16(page[105:], 4096-uint16(layout.reserved))
				require.NoError(t, os.WriteFile(file, page, 0o600))
			}
			db := open("CREATE TABLE posts (body TEXT)")
			defer db.Close()

			assert.ErrorContains(t, sqldb.ScrubSQLite(t.Context(), db), "cannot be scrubbed")
		})
	}
}
