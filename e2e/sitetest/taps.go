package sitetest

import (
	"errors"
	"net/http"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"

	"madang/internal/cache"
)

// Taps count what a site asks of its subgraphs and stores, and can come between them.
type Taps struct {
	mu           sync.Mutex
	cost         Cost
	interceptors map[string]Interceptor
	cacheDown    atomic.Bool
	// caches is the running site's backends, without the taps.
	caches  []*cache.Backend
	panicOn atomic.Pointer[string]
}

// Cost is the work done during a Measure.
type Cost struct {
	// Requests counts by route, such as "read/graphql" or "article/internal/load_articles".
	Requests map[string]int
	// Reads and Writes count SQL statements by subgraph, without those that run on a timer.
	Reads, Writes map[string]int
	// RedisRoundTrips counts the calls to the cache, whether that is Redis or memory.
	RedisRoundTrips int
}

func newCost() Cost {
	return Cost{Requests: map[string]int{}, Reads: map[string]int{}, Writes: map[string]int{}}
}

func newTaps() *Taps { return &Taps{cost: newCost(), interceptors: map[string]Interceptor{}} }

// Measure counts what the whole site does while work runs. Settle it first.
func (t *Taps) Measure(work func()) Cost {
	t.takeCost()
	work()
	return t.takeCost()
}

func (t *Taps) takeCost() (cost Cost) {
	t.mu.Lock()
	defer t.mu.Unlock()
	cost, t.cost = t.cost, newCost()
	return cost
}

// Interceptor handles a request to a subgraph. next is the subgraph.
type Interceptor func(request *http.Request, next http.RoundTripper) (*http.Response, error)

// Intercept takes the requests for a route, or for all routes of a subgraph, until undo is called.
func (t *Taps) Intercept(routeOrSubgraph string, interceptor Interceptor) (undo func()) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.interceptors[routeOrSubgraph] = interceptor
	return func() {
		t.mu.Lock()
		defer t.mu.Unlock()
		delete(t.interceptors, routeOrSubgraph)
	}
}

// TakeDown refuses the requests for a route or a subgraph. Its consumers go on running.
func (t *Taps) TakeDown(routeOrSubgraph string) (restore func()) {
	return t.Intercept(routeOrSubgraph, func(*http.Request, http.RoundTripper) (*http.Response, error) {
		return nil, errors.New("connection refused")
	})
}

// TakeRedisDown fails every call to the cache, whether that is Redis or memory.
func (t *Taps) TakeRedisDown() (restore func()) {
	t.cacheDown.Store(true)
	return func() { t.cacheDown.Store(false) }
}

// PanicInSQL makes each statement that holds the text panic, once it has run. It is for writes: a
// query's rows would stay open.
func (t *Taps) PanicInSQL(text string) (undo func()) {
	t.panicOn.Store(&text)
	return func() { t.panicOn.Store(nil) }
}

type roundTripper func(*http.Request) (*http.Response, error)

func (f roundTripper) RoundTrip(r *http.Request) (*http.Response, error) { return f(r) }

func (t *Taps) wrap(next http.RoundTripper) http.RoundTripper {
	return roundTripper(func(request *http.Request) (*http.Response, error) {
		route := request.URL.Host + request.URL.Path
		t.mu.Lock()
		if !strings.Contains(route, "/count_new_") { // The overview asks on a timer.
			t.cost.Requests[route]++
		}
		intercept, ok := t.interceptors[route]
		if !ok {
			intercept, ok = t.interceptors[request.URL.Host]
		}
		t.mu.Unlock()
		if ok {
			return intercept(request, next)
		}
		return next.RoundTrip(request)
	})
}

// onTimer matches the pings, the polls of the relay and of moderation, the sweeps of idempotency keys and notifications, and the overview.
var onTimer = regexp.MustCompile("`instances`|^SELECT .* FROM `outbox`|`due_at` <= |`position` <= |^SELECT `receipts`.`id` FROM|`days`|^SELECT COUNT.*`id` >= ")

func (t *Taps) observeSQL(subgraph, statement string) {
	if text := t.panicOn.Load(); text != nil && strings.Contains(statement, *text) {
		panic("a bug")
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	switch {
	case onTimer.MatchString(statement):
	case strings.HasPrefix(statement, "SELECT"):
		t.cost.Reads[subgraph]++
	default:
		t.cost.Writes[subgraph]++
	}
}
