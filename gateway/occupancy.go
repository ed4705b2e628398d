package gateway

import (
	"fmt"
	"math"
	"net/http"
	"sync"
	"time"

	"madang/internal/fault"
)

// crowdedRetry is only advice: there is room again when a client closes something.
const crowdedRetry = 5 * time.Second

// occupancy counts things that stay open, for each address and for all together. They take this
// process's memory, so it counts alone.
type occupancy struct {
	what              string
	perAddress, inAll quota

	mu    sync.Mutex
	open  map[string]int
	total int
}

type quota struct {
	flag  string
	limit int
}

// streamOccupancy leaves a quarter of the connections to plain requests.
func streamOccupancy(l Limits) *occupancy {
	return newOccupancy(l, "sockets and event streams",
		quota{"--max-streams", l.MaxStreams}, quota{"--max-connections", l.MaxConnections - l.MaxConnections/4})
}

func subscriptionOccupancy(l Limits) *occupancy {
	return newOccupancy(l, "subscriptions",
		quota{"--max-address-subscriptions", l.MaxAddressSubscriptions}, quota{"--max-subscriptions", l.MaxSubscriptions})
}

// transferOccupancy lets one address load a long page of images at once.
func transferOccupancy(l Limits) *occupancy {
	return newOccupancy(l, "uploads and downloads", quota{limit: 256}, quota{limit: 1024})
}

func newOccupancy(l Limits, what string, perAddress, inAll quota) *occupancy {
	if !l.RateLimits {
		perAddress.limit = math.MaxInt
	}
	return &occupancy{what: what, perAddress: perAddress, inAll: inAll, open: map[string]int{}}
}

// places is what one thing counts for: in all by its memory, and for its address also by the work that
// it can cause.
type places struct{ inAll, ofAddress int }

var onePlace = places{1, 1}

// itemsPerPlace is how many items count as one more subscription. The items are what @listSize says of
// the subscription's own field, and of the lists that each message reads.
const itemsPerPlace = 4

func placesOf(subscription operation) places {
	byMemory := 1 + subscription.weight/subscriptionBytes
	return places{inAll: byMemory, ofAddress: byMemory + subscription.Items/itemsPerPlace}
}

func (o *occupancy) enter(address string, needed places) (leave func(), rejected *rejection) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.open[address]+needed.ofAddress > o.perAddress.limit {
		problem := fmt.Sprintf("this address may have %d %s open", o.perAddress.limit, o.what)
		return nil, &rejection{http.StatusTooManyRequests, fault.TooManyOpen(o.perAddress.flag, problem, o.perAddress.limit, crowdedRetry)}
	}
	if o.total+needed.inAll > o.inAll.limit {
		return nil, &rejection{http.StatusServiceUnavailable, fault.Busy(o.inAll.flag, "the site has no room for more "+o.what, crowdedRetry)}
	}
	o.open[address] += needed.ofAddress
	o.total += needed.inAll
	return func() {
		o.mu.Lock()
		defer o.mu.Unlock()
		o.total -= needed.inAll
		o.open[address] -= needed.ofAddress
		if o.open[address] == 0 {
			delete(o.open, address)
		}
	}, nil
}
