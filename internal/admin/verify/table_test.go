package verify_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"madang/internal/fault"
)

func TestDeriverWhoStoresAnOldValueLastPutsItRight(t *testing.T) {
	t.Parallel()
	s := newSquares("square", 1)
	table := s.table(false)
	s.beforeStore = func() { // Another deriver sees a newer source, and is done first.
		s.beforeStore = nil
		s.set(s.source, 1, 7)
		require.NoError(t, table.Derive(t.Context(), []int{1}))
	}
	require.NoError(t, table.Derive(t.Context(), []int{1}))
	assert.Equal(t, map[int]int{1: 7}, s.stored)
}

func TestSourceThatNeverRestsIsAnOutage(t *testing.T) {
	t.Parallel()
	s := newSquares("square", 1)
	s.beforeStore = func() { s.source[1]++ }
	assert.True(t, fault.Is(s.table(false).Derive(t.Context(), []int{1}), fault.Unavailable))
}
