package analysis_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/unicode/norm"

	"madang/internal/fault"
	"madang/subgraphs/search/analysis"
)

// What a query finds is tested through the engines, in package indextest.

func TestQueryIsRefusedOnlyPastALimit(t *testing.T) {
	for _, typed := range []string{
		strings.Repeat("눈", 200), norm.NFD.String(strings.Repeat("눈", 200)), strings.Repeat("a ", 20), strings.Repeat("- ", 100), " ", "\xff",
	} {
		_, err := analysis.Parse(typed)
		assert.NoError(t, err, typed)
	}
	for typed, reason := range map[string]string{
		"":                                   "TOO_SHORT",
		strings.Repeat("눈", 201):             "TOO_LONG",
		"㌖" + strings.Repeat("눈", 199):       "TOO_LONG",
		strings.Repeat("a ", 21):             "TOO_MANY",
		strings.Repeat("a.", 21):             "TOO_MANY",
		"a" + strings.Repeat(" -b", 20):      "TOO_MANY",
		`"` + strings.Repeat("a ", 21) + `"`: "TOO_MANY",
	} {
		_, err := analysis.Parse(typed)
		var refusal *fault.Error
		require.ErrorAs(t, err, &refusal, typed)
		assert.Equal(t, reason, refusal.Reason, typed)
		assert.Equal(t, "query", refusal.Field)
	}
}
