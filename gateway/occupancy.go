package gateway

import (
	"fmt"
	"math"
	"net/http"
	"sync"
	"time"

	"madang/internal/fault"
)

// crowdedRetry is only advice: there is room again when the client closes something.
const crowdedRetry = 5 * time.Second

// occupancy counts each address's open sockets and event streams. They take this process's memory,
// so it counts alone.
type occupancy struct {
	limit int

	mu   sync.Mutex
	open map[string]int
}

func newOccupancy(limits Limits) *occupancy {
	o := &occupancy{limit: math.MaxInt, open: map[string]int{}}
	if limits.RateLimits {
		o.limit = limits.MaxStreams
	}
	return o
}

func (o *occupancy) enter(address string) (leave func(), rejected *rejection) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.open[address] >= o.limit {
		problem := fmt.Sprintf("this address has %d sockets and event streams open", o.limit)
		return nil, &rejection{http.StatusTooManyRequests, fault.TooOften("--max-streams", problem, crowdedRetry)}
	}
	o.open[address]++
	return func() {
		o.mu.Lock()
		defer o.mu.Unlock()
		if o.open[address]--; o.open[address] == 0 {
			delete(o.open, address)
		}
	}, nil
}
