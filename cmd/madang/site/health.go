package site

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"sync"
	"time"

	"madang/internal/panics"
)

const (
	healthTimeout = time.Second
	// healthLifetime keeps callers of the public /readyz from loading the stores.
	healthLifetime = 500 * time.Millisecond
)

// dependency is something that this process needs, as last seen.
type dependency struct {
	name string
	ping func(context.Context) error
	// isVital means that the process can do nothing useful without it.
	isVital, isUp bool
}

type health struct {
	mu           sync.Mutex
	dependencies []dependency
	checked      time.Time
}

func (h *health) check() []dependency {
	h.mu.Lock()
	defer h.mu.Unlock()
	if time.Since(h.checked) > healthLifetime {
		ctx, cancel := context.WithTimeout(context.Background(), healthTimeout)
		defer cancel()
		var pings sync.WaitGroup
		for i, d := range h.dependencies {
			pings.Go(func() { h.dependencies[i].isUp = d.ping(ctx) == nil })
		}
		pings.Wait()
		h.checked = time.Now()
	}
	return slices.Clone(h.dependencies)
}

// ServeHTTP names what is failing, but not why, as anyone may ask.
func (h *health) ServeHTTP(w http.ResponseWriter, _ *http.Request) {
	status, failing := http.StatusOK, ""
	for _, d := range h.check() {
		if !d.isUp {
			failing += "failing: " + d.name + "\n"
			if d.isVital {
				status = http.StatusServiceUnavailable
			}
		}
	}
	w.Header().Set("Cache-Control", "no-store")
	w.WriteHeader(status)
	if failing == "" {
		failing = "ok\n"
	}
	fmt.Fprint(w, failing)
}

// listDependencies counts only a lone subgraph's database as vital. Any other process still has
// answers to give, and all its copies would fail together.
func (s *Site) listDependencies() (list []dependency) {
	add := func(name string, isVital bool, ping func(context.Context) error) {
		guarded := func(ctx context.Context) (err error) {
			caught := panics.Log(ctx, s.env.Log, "ping "+name, func() { err = ping(ctx) })
			return errors.Join(caught, err)
		}
		if !slices.ContainsFunc(list, func(d dependency) bool { return d.name == name }) {
			list = append(list, dependency{name: name, isVital: isVital, ping: guarded})
		}
	}
	for _, service := range s.share.services() {
		name := "redis"
		if s.settings.RedisFor[service] != "" {
			name += " of " + service
		}
		add(name, false, func(ctx context.Context) error {
			return s.cacheOf(service).Server.Ping(ctx, s.settings.Namespace)
		})
	}
	for _, h := range s.hosts {
		add("nats", false, s.Bus.Ping)
		if h.Database != nil {
			add("database of "+h.Name, len(s.share.services()) == 1, h.Database.Ping)
		}
		for name, ping := range h.OtherStores {
			add(name, false, ping)
		}
	}
	for _, name := range s.probedSubgraphs() {
		add("subgraph "+name, false, func(ctx context.Context) error { return s.probe(ctx, name) })
	}
	return list
}
