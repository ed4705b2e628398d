package teststores

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// patience only turns a hang into a failure. No passing test comes near it.
const patience = 40 * time.Second

// Receive takes the next value from a channel, or the zero value if it is closed.
func Receive[T any](t testing.TB, from <-chan T) (value T) {
	t.Helper()
	select {
	case value = <-from:
	case <-time.After(patience):
		t.Fatal("nothing arrived")
	}
	return value
}

// Until waits for a state that sends no signal.
func Until(t testing.TB, reached func() bool) {
	t.Helper()
	require.Eventually(t, reached, patience, 10*time.Millisecond)
}
