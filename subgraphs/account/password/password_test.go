package password

import (
	"runtime"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"madang/internal/fault"
)

func TestHashWaitsForAFreeSlotAndThenGivesUp(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		hasher := NewHasher()
		require.True(t, hasher.slots.TryAcquire(int64(runtime.GOMAXPROCS(0))))

		_, err := hasher.Hash(t.Context(), "password")
		assert.True(t, fault.Is(err, fault.Unavailable))
		_, err = hasher.Matches(t.Context(), "password", Decoy)
		assert.True(t, fault.Is(err, fault.Unavailable))

		hasher.slots.Release(1)
		hash, err := hasher.Hash(t.Context(), "password")
		require.NoError(t, err)
		matches, err := hasher.Matches(t.Context(), "password", hash)
		require.NoError(t, err)
		assert.True(t, matches)
	})
}
