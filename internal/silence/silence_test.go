package silence_test

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"

	"madang/internal/silence"
)

func TestBreakerOpensOnTimeoutsAndClosesOnAnAnswer(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var b silence.Breaker
		answer := func() error { return nil }
		timeOut := func(after time.Duration) func() error {
			return func() error { time.Sleep(after); return context.DeadlineExceeded }
		}
		for range 10 {
			require.ErrorIs(t, b.Do(timeOut(time.Millisecond)), context.DeadlineExceeded, "an impatient caller proves nothing")
		}
		for range 6 { // The last is the first trial.
			require.ErrorIs(t, b.Do(timeOut(600*time.Millisecond)), context.DeadlineExceeded)
		}
		require.ErrorIs(t, b.Do(answer), silence.ErrSilent)

		time.Sleep(time.Second)
		require.NoError(t, b.Do(answer))
		require.NoError(t, b.Do(answer))
	})
}
