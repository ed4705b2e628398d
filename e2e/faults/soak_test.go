package faults

import (
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	st "madang/e2e/sitetest"
)

func TestSoakEndsWithFlatMemoryAndGoroutines(t *testing.T) {
	onlyIn(t, "soak")
	const length, samples = 10 * time.Minute, 60
	l := underLoad(t)
	series := map[[2]string][]float64{}
	for range samples {
		// Subscribers come and go too.
		for _, query := range []string{
			`subscription($id: ID!) { articleCounts(articleIds: [$id]) { likeCount } }`,
			`subscription($id: ID!) { commentChanged(articleId: $id) { kind } }`,
		} {
			for _, article := range l.hot {
				time.AfterFunc(length/samples/2, l.front.Guest().Subscribe(query, st.Vars{"id": article}).Close)
			}
		}
		time.Sleep(length / samples)
		for _, p := range l.All() {
			for _, metric := range []string{"go_goroutines", "process_resident_memory_bytes"} {
				value, known := p.Metric(metric)
				assert.True(t, known)
				series[[2]string{p.Service, metric}] = append(series[[2]string{p.Service, metric}], value)
			}
		}
	}
	middle := func(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }
	for name, values := range series {
		// The first quarter fills the caches and pools.
		early, late := middle(values[samples/4:samples/2]), middle(values[samples*3/4:])
		t.Logf("%s: %.0f, then %.0f", name, early, late)
		assert.Less(t, late, 1.15*early+10, name)
	}
	l.finish()
	assert.Zero(t, l.unavailable.Load())
}
