// Package sitetest starts a whole site for one test, and talks to it as a client does.
package sitetest

import (
	"context"
	"net"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/alecthomas/kong"
	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"madang/cmd/madang/site"
	"madang/internal/apitest"
	"madang/internal/clock"
	"madang/internal/teststores"
)

// Password is every test user's password.
const Password = "correct horse battery"

// Patience bounds each wait for something that must happen. It is long, for busy machines.
const Patience = apitest.Patience

// Site is a running site on real stores, with a clock that stands still until the test moves it.
type Site struct {
	*site.Site
	*Taps
	*Front
	Clock  *clock.Manual
	Stores teststores.Stores
	// Redis is the test's own connection to the site's Redis. It is nil if the cache is in memory.
	Redis redis.UniversalClient

	flags    []string
	settings site.Settings
	log      logBook
	started  time.Time
	stop     func()

	openTables sync.Map
}

// Start runs a new, empty site with the given flags of `madang serve`, until the test ends.
func Start(t testing.TB, flags ...string) *Site {
	return startNew(t, teststores.New(t), flags)
}

// StartOnRedis is Start for a test that reads or changes Redis's keys. It starts a Redis if there is none.
func StartOnRedis(t testing.TB, flags ...string) *Site {
	stores := teststores.New(t)
	if stores.Redis == "" {
		stores.Redis = teststores.StartRedis(t)
	}
	return startNew(t, stores, flags)
}

// startNew waits for the backfills that a new site runs once. They would otherwise meet the test's first
// writes, and show in its log and its SQL.
func startNew(t testing.TB, stores teststores.Stores, flags []string) *Site {
	s := StartOn(t, stores, clock.NewManual(time.Now()), flags...)
	Eventually(t, s.requireNoRepairs)
	return s
}

// StartOn is Start on stores that another site may be using too.
func StartOn(t testing.TB, stores teststores.Stores, now *clock.Manual, flags ...string) *Site {
	s := &Site{Front: Visit(t, ""), Stores: stores, Clock: now, Taps: newTaps()}
	s.flags = []string{
		"--data", stores.Folder, "--namespace", stores.Namespace, "--mysql", stores.MySQL, "--redis", stores.Redis, "--nats", stores.NATS,
		"--admin-password", Password, "--secret", strings.Repeat("s", 32),
		// Tests that are about these turn them on.
		"--rate-limits=false", "--guest-cache=false",
		// No test may depend on how busy the machine is.
		"--read-your-writes", Patience.String(), "--slow=1h", "--max-running=10000", "--max-large-operations=100",
	}
	s.flags = append(s.flags, searchFlags(stores)...)
	s.flags = append(s.flags, imageFlags(stores)...)
	if stores.Redis != "" {
		s.Redis = stores.OpenRedis(t)
	}
	s.configure(flags)
	s.start()
	t.Cleanup(func() { s.stop() })
	return s
}

func (s *Site) configure(flags []string) {
	s.flags, s.settings = append(s.flags, flags...), site.Settings{}
	_, err := kong.Must(&s.settings).Parse(s.flags)
	require.NoError(s.t, err)
}

func (s *Site) start() {
	listener, err := new(net.ListenConfig).Listen(s.t.Context(), "tcp", "127.0.0.1:0")
	require.NoError(s.t, err)
	s.caches = nil
	s.started = time.Now() // IDs start to run while the site opens, which can take seconds.
	s.Site, err = site.Open(s.t.Context(), s.settings, site.Environment{
		Log: s.log.logger(s.t), Now: s.Clock.Now, WrapTransport: s.wrap, WrapCache: s.wrapCache, ObserveSQL: s.observeSQL,
	})
	require.NoError(s.t, err)
	s.URL = "http://" + listener.Addr().String()

	ctx, cancel := context.WithCancel(context.WithoutCancel(s.t.Context()))
	served := make(chan error, 1)
	go func() { served <- s.Serve(ctx, listener) }()
	s.stop = func() {
		httpClient.CloseIdleConnections()
		cancel()
		assert.NoError(s.t, <-served)
		assert.NoError(s.t, s.Close())
	}
}

// Restart stops the site cleanly and starts it on the same stores, with any changed flags.
// A cache in memory comes back empty.
func (s *Site) Restart(flags ...string) {
	s.stop()
	s.configure(flags)
	// IDs kept up with real time while the clock stood still.
	s.Clock.Advance(time.Since(s.started) + time.Second)
	s.start()
}

// WipeRedis empties the site's cache, whether that is Redis or memory.
func (s *Site) WipeRedis() {
	if s.Redis != nil && s.settings.Redis == s.Stores.Redis {
		s.Stores.Wipe(s.t, s.Redis) // In one step for each node, as a flush is.
		return
	}
	for _, backend := range s.caches {
		require.NoError(s.t, backend.Server.Clear(s.t.Context(), s.Stores.Namespace))
	}
}

// Eventually waits until check passes.
func Eventually(t testing.TB, check func(*assert.CollectT)) {
	t.Helper()
	apitest.Eventually(t, check)
}
