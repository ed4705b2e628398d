package ids_test

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"madang/internal/clock"
	"madang/internal/ids"
)

func TestLargeIDsKeepTheirOrderAndValueAsText(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 10_000 {
		low := ids.ID(1<<60 + random.Int64N(1<<62))
		high := low + 1 + ids.ID(random.Int64N(1<<random.IntN(60)))
		require.Less(t, low.String(), high.String())
		var first, second ids.ID
		require.True(t, ids.Split(ids.Join(low, high), &first, &second))
		require.Equal(t, []ids.ID{low, high}, []ids.ID{first, second})
	}
}

func TestTextThatIsNoIDIsRefused(t *testing.T) {
	for _, text := range []string{"", "0", "zzzzzzzzzzz", "0000000000-", "000000000000", "00000000한"} {
		id := ids.ID(7)
		require.Error(t, id.UnmarshalText([]byte(text)), text)
		require.Zero(t, id)
	}
}

func TestIDsRiseWhereverTheClockJumps(t *testing.T) {
	now := clock.NewManual(time.Now())
	generator, err := ids.NewGenerator(1, now.Now)
	require.NoError(t, err)
	last := generator.Last()
	for _, jump := range []time.Duration{0, -5 * time.Second, time.Hour, -2 * time.Hour} {
		now.Advance(jump)
		for range 10_000 {
			id := generator.Next()
			require.Greater(t, id, last)
			require.False(t, id.Time().Before(now.Now()))
			last = id
		}
	}
}
