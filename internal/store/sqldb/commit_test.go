package sqldb_test

import (
	"testing"

	"entgo.io/ent/dialect"
	"github.com/stretchr/testify/require"

	"madang/internal/fault"
	"madang/internal/teststores"
)

func TestFailedCommitIsAnOutageAndIsNotRunAgain(t *testing.T) {
	db, runs := teststores.Stores{Folder: t.TempDir()}.OpenSQL(t, "steps", versions(1)), 0
	err := db.Transact(t.Context(), func(tx dialect.Driver) error {
		runs++
		// SQLite then refuses the real commit, although the row is stored.
		return tx.Exec(t.Context(), "INSERT INTO step1 VALUES (1); COMMIT", []any{}, nil)
	})
	require.True(t, fault.Is(err, fault.Unavailable), "%v", err)
	require.Equal(t, 1, runs)
}
