package hosttest

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/stretchr/testify/require"
)

// Statements returns the SQL on the named tables that the subgraph runs during work.
func (h *Host) Statements(work func(), tables ...string) []string {
	h.takeStatements()
	work()
	return slices.DeleteFunc(h.takeStatements(), func(statement string) bool {
		return !slices.ContainsFunc(tables, func(table string) bool { return strings.Contains(statement, "`"+table+"`") })
	})
}

func (h *Host) takeStatements() (taken []string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	taken, h.statements = h.statements, nil
	return taken
}

func (h *Host) observe(_ context.Context, statement string, _ time.Duration) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.statements = append(h.statements, statement)
}

// RequireSeeks fails if SQLite would scan a table or sort for one of the statements, so that its cost would grow
// with the data. Its plans do not depend on the rows. MySQL's do, and are left to the benchmark.
func (h *Host) RequireSeeks(statements []string) {
	h.t.Helper()
	if h.Stores.MySQL != "" {
		return
	}
	for _, statement := range statements {
		require.NotRegexp(h.t, "SCAN|TEMP B-TREE", h.Plan(statement), statement)
	}
}
