package analysis_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"madang/subgraphs/search/analysis"
	"madang/subgraphs/search/index"
)

func TestCharactersWithTheSameLowBitsFoldApart(t *testing.T) {
	assert.Equal(t, []string{"ж", "\U0001043e", "ж"}, analysis.Analyse(index.Entry{}, "", "\u0416 \U00010416 \u0416").Body.Terms)
}
