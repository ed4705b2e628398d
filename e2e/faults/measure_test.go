package faults

import (
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"madang/e2e/fleet"
	st "madang/e2e/sitetest"
	"madang/internal/teststores"
)

const stretch = 15 * time.Second

// quiet is a site with a full page of articles and no load, that nothing stands between and its stores.
func quiet(b *testing.B) *load {
	l := (&world{t: b, Fleet: fleet.New(b, teststores.New(b))}).open().warm()
	l.await(&l.acknowledged, 250)
	l.halt()
	assert.Empty(b, l.drain(st.Patience))
	return l
}

func median(durations []time.Duration) time.Duration {
	slices.Sort(durations)
	return durations[len(durations)/2]
}

func (l *load) timePage(query string) time.Duration {
	times := make([]time.Duration, 200)
	for i := range times {
		began := time.Now()
		l.front.Guest().Send(query, nil)
		times[i] = time.Since(began)
	}
	return median(times)
}

// BenchmarkPagesBesideAHungSubgraph reports the page that slowed most, for each subgraph.
func BenchmarkPagesBesideAHungSubgraph(b *testing.B) {
	l := quiet(b)
	for _, subgraph := range subgraphs {
		l.awaitAllPages()
		usual := map[string]time.Duration{}
		for query := range l.pages() {
			usual[query] = l.timePage(query)
		}
		l.Copies(subgraph.Name)[0].Signal(syscall.SIGSTOP)
		l.assertOnlyItsFieldsFail(subgraph.Name)
		worst := 0.0
		for query, took := range usual {
			worst = max(worst, float64(l.timePage(query))/float64(took))
		}
		l.Copies(subgraph.Name)[0].Signal(syscall.SIGCONT)
		b.ReportMetric(worst, "x-without-"+subgraph.Name)
		assert.Less(b, worst, 2.0, subgraph.Name)
	}
}

// BenchmarkWriteWhileMySQLIsDown reports how long the refusal takes.
func BenchmarkWriteWhileMySQLIsDown(b *testing.B) {
	l := quiet(b)
	servers(b, "kill", "mysql")
	defer servers(b, "revive", "mysql")
	began := time.Now()
	assert.Equal(b, "UNAVAILABLE", l.people[0].Refusal(st.Like, st.Vars{"id": l.hot[0]}))
	b.ReportMetric(time.Since(began).Seconds()*1000, "ms-to-refuse")
	assert.Less(b, time.Since(began), time.Second)
}

// BenchmarkFiveTimesThePeak offers pages at a fixed rate, whatever the answers do.
func BenchmarkFiveTimesThePeak(b *testing.B) {
	l := quiet(b)
	var served atomic.Int64
	var mu sync.Mutex
	var refusals []time.Duration
	ask := func(i int) {
		began := time.Now()
		page, err := l.people[i%users].Try(boardPage, nil)
		switch failure := page.Get("errors.0.message").Str; {
		case !assert.NoError(b, err):
		case failure == "":
			served.Add(1)
		case assert.True(b, strings.Contains(failure, "--max-running"), failure):
			mu.Lock()
			defer mu.Unlock()
			refusals = append(refusals, time.Since(began))
		}
	}
	rate := func(drive func(end time.Time)) float64 {
		served.Store(0)
		began := time.Now()
		drive(began.Add(stretch))
		return float64(served.Load()) / time.Since(began).Seconds()
	}

	peak := rate(func(end time.Time) {
		st.Together(32, func(i int) {
			for time.Now().Before(end) {
				ask(i)
			}
		})
	})
	var offered int
	overloaded := rate(func(end time.Time) {
		var asking sync.WaitGroup
		defer asking.Wait()
		inFlight := make(chan struct{}, 4000)
		for began := time.Now(); time.Now().Before(end); time.Sleep(time.Millisecond) {
			for ; float64(offered) < 5*peak*time.Since(began).Seconds() && time.Now().Before(end); offered++ {
				inFlight <- struct{}{}
				i := offered
				asking.Go(func() { ask(i); <-inFlight })
			}
		}
	})
	memory, _ := l.Copies("gateway")[0].Metric("process_resident_memory_bytes")

	require.NotEmpty(b, refusals)

	b.ReportMetric(peak, "peak/s")
	b.ReportMetric(float64(offered)/stretch.Seconds()/peak, "x-offered")
	b.ReportMetric(100*overloaded/peak, "%-of-peak")
	b.ReportMetric(median(refusals).Seconds()*1000, "ms-to-refuse")
	b.ReportMetric(memory/1e6, "gateway-MB")
	assert.Greater(b, float64(offered), 4.5*peak*stretch.Seconds(), "what was offered")
	assert.Greater(b, overloaded, 0.7*peak)
	assert.Less(b, median(refusals), time.Second)
	assert.Less(b, memory, 500e6)
	l.check()
}
