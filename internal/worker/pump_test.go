package worker_test

import (
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/assert"

	"madang/internal/worker"
)

// synctest also fails a test that leaves a goroutine waiting.
func TestPumpThatIsWokenWhileItRunsDrainsOnceMore(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		calls, proceed := 0, make(chan struct{})
		pump := worker.NewPump(func() bool { calls++; <-proceed; return false }, func(error) { t.Error("it has not finished") })
		pump.Wake()
		synctest.Wait()
		pump.Wake()
		pump.Wake()
		synctest.Wait()
		assert.Equal(t, 1, calls)

		close(proceed)
		synctest.Wait()
		assert.Equal(t, 2, calls)

		pump.Wake()
		synctest.Wait()
		assert.Equal(t, 3, calls)
	})
}

func TestPumpEndsOnceWhenItFinishesOrPanics(t *testing.T) {
	for _, panicking := range []bool{false, true} {
		synctest.Test(t, func(t *testing.T) {
			var ends []bool
			pump := worker.NewPump(func() bool {
				if panicking {
					panic("a bug")
				}
				return true
			}, func(panicked error) { ends = append(ends, panicked != nil) })
			for range 2 {
				pump.Wake()
				synctest.Wait()
			}
			assert.Equal(t, []bool{panicking}, ends)
		})
	}
}
