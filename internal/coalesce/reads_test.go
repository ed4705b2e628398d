package coalesce_test

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"

	"madang/internal/coalesce"
)

func TestReadsShareARoundTripButDoNotAllWaitForOneThatHangs(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		hung, batches := make(chan struct{}), make(chan []string, 3)
		reads := coalesce.NewReads(func(_ context.Context, keys []string) ([]string, error) {
			if batches <- keys; keys[0] == "hangs" {
				<-hung
			}
			return keys, nil
		})
		start := func(key string) {
			go func() {
				got, err := reads.Do(t.Context(), key)
				assert.NoError(t, err)
				assert.Equal(t, key, got)
			}()
			synctest.Wait()
		}
		start("hangs")
		start("second")
		start("third")
		time.Sleep(time.Second)
		start("later")
		close(hung)
		synctest.Wait()
		assert.Equal(t, [][]string{{"hangs"}, {"later"}, {"second", "third"}}, [][]string{<-batches, <-batches, <-batches})
	})
}
