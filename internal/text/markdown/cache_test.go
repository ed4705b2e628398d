package markdown

import (
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestBodyIsRenderedOnceHoweverManyReadIt(t *testing.T) {
	var renders atomic.Int64
	cache := newHTMLCache(func(_ LocalImages, body string) string {
		renders.Add(1)
		return HTML(body)
	})
	bodies := []string{"*short*", strings.Repeat("long ", shortBody), strings.Repeat("long ", shortBody) + "and edited"}

	var readers sync.WaitGroup
	for _, body := range bodies {
		want := HTML(body)
		for range 50 {
			readers.Go(func() {
				html, err := cache.get(t.Context(), body, LocalImages{})
				assert.NoError(t, err)
				assert.Equal(t, want, html)
			})
		}
	}
	readers.Wait()

	assert.EqualValues(t, len(bodies), renders.Load())
}
