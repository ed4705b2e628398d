package sqliteindex

import (
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestMatchesAreLimitedBeforeTheyAreSorted(t *testing.T) {
	x, err := Open(t.Context(), t.TempDir(), 1)
	require.NoError(t, err)
	defer x.Close()
	step := func(detail *string) []any { return []any{new(int), new(int), new(int), detail} }
	for _, statement := range []string{selectAny, selectHighest} {
		statement = regexp.MustCompile(`:\w+`).ReplaceAllString(statement, "?1")
		steps, err := all(t.Context(), x.readers, step, "EXPLAIN QUERY PLAN "+statement, any(nil))
		require.NoError(t, err)
		assert.Regexp(t, `(?s)^CO-ROUTINE.*\nSCAN \(subquery-\d+\)\nUSE TEMP B-TREE FOR ORDER BY$`, strings.Join(steps, "\n"))
	}
}
