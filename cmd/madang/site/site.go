// Package site wires stores, subgraphs and the gateway into a running site. It is apart from main so
// that tests can start one.
package site

import (
	"context"
	"errors"
	"log/slog"
	"net/http"
	"slices"
	"time"

	"madang/gateway"
	"madang/internal/admin/identity"
	"madang/internal/admin/verify"
	"madang/internal/budget"
	"madang/internal/cache"
	"madang/internal/clock"
	"madang/internal/embedded"
	"madang/internal/events/stream"
	"madang/internal/host"
	"madang/internal/rpc/inprocess"
	"madang/internal/rpc/peers"
	"madang/internal/rpc/signing"
	"madang/internal/telemetry"
)

// What subgraphs may hold for gateways that have yet to read it. The grace is longer than a gateway
// waits for its own subscriber.
const (
	unsentBytes = 64 * budget.MiB
	unsentGrace = 15 * time.Second
)

// GCPercent is the GOGC that suits a site. Its heap is small, so at Go's default of 100 the collector
// would run dozens of times a second under load. The memory limit still bounds a heap that is large.
const GCPercent = 200

// Environment is what a site takes from its process. The fields after RevealPassword are optional.
type Environment struct {
	Log            *slog.Logger
	RevealPassword func(handle, password string)

	Now clock.Clock
	// WrapTransport stands between every caller and every subgraph.
	WrapTransport func(http.RoundTripper) http.RoundTripper
	// WrapCache stands between the site and each of its caches.
	WrapCache  func(*cache.Backend) *cache.Backend
	ObserveSQL func(subgraph, statement string)
}

// Site is a running site, or this process's share of one.
type Site struct {
	// Bus is the connection that its subgraphs share.
	Bus *stream.Bus

	settings Settings
	env      Environment
	share    share
	// unplaced names the subgraphs that are neither in this process nor in --peers.
	unplaced []string
	// idle leaves events and periodic jobs to the processes that serve the site.
	idle bool
	// isCommand means that it was opened for an operator's command, which migrates nothing.
	isCommand bool
	key       signing.Key
	// folder is nil unless it holds a store.
	folder    *embedded.Folder
	databases []database
	identity  *identity.Site
	failure   chan error
	// caches holds a backend for each Redis URL, and the one in memory under the empty URL.
	caches    map[string]*cache.Backend
	hosts     []*host.Host
	repairer  *verify.Repairer
	health    *health
	subgraphs *inprocess.Transport
	transport http.RoundTripper
	// messages is the budget that the subscriptions of this process's subgraphs share.
	messages *budget.Budget
	gateway  *gateway.Gateway
	public   http.Handler
	private  *http.ServeMux
	closers  []func() error
}

// Open connects the stores and starts the named services, or all of them, but no listener.
func Open(ctx context.Context, settings Settings, env Environment, services ...string) (*Site, error) {
	s, err := newSite(settings, env, services)
	if err != nil {
		return nil, err
	}
	s.share = s.share.completed(settings)
	if err := s.share.checkSplit(settings); err != nil {
		return nil, err
	}
	return s.open(ctx)
}

// OpenIdle starts every subgraph for an operator's command, with no gateway. Where other processes may
// be serving the same stores, it leaves events and periodic jobs to them.
func OpenIdle(ctx context.Context, settings Settings, env Environment) (*Site, error) {
	settings.Cassandra.AsIs = true
	s, err := newSite(settings, env, nil)
	if err != nil {
		return nil, err
	}
	s.share.gateway, s.isCommand, s.idle = false, true, !s.share.needsFolder(settings)
	return s.open(ctx)
}

func newSite(settings Settings, env Environment, services []string) (*Site, error) {
	if err := settings.check(); err != nil {
		return nil, err
	}
	if env.Now == nil {
		env.Now = clock.System
	}
	env.Log = telemetry.WithRequestIDs(env.Log)
	dependencies := &health{}
	mine, err := shareOf(Subgraphs(settings, env), services)
	return &Site{
		settings: settings, env: env, share: mine, key: signing.Key(settings.Secret), failure: make(chan error, 1),
		repairer: verify.NewRepairer(),
		caches:   map[string]*cache.Backend{}, subgraphs: &inprocess.Transport{},
		messages: budget.ForMessages(settings.Limits.MaxLargeOperations, budget.NewBuffers(unsentBytes, unsentGrace)),
		health:   dependencies, private: healthRoutes(dependencies),
	}, err
}

func (s *Site) open(ctx context.Context) (*Site, error) {
	if err := s.start(ctx); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

func (s *Site) start(ctx context.Context) error {
	if err := s.connectPeers(); err != nil {
		return err
	}
	if err := s.connectStores(ctx); err != nil {
		return err
	}
	if len(s.share.local) > 0 {
		if err := s.startSubgraphs(ctx); err != nil {
			return err
		}
	}
	s.health.dependencies = s.listDependencies()
	if !s.isCommand {
		s.watchForForgotten()
	}
	if !s.share.gateway {
		return nil
	}
	return s.startGateway()
}

func (s *Site) connectPeers() error {
	directory, unplaced, err := s.share.elsewhere(s.settings)
	if err != nil {
		return err
	}
	s.unplaced = unplaced
	certificates, err := s.settings.peerTLS()
	if err != nil {
		return err
	}
	transport := peers.New(peers.Config{
		Directory: directory, Local: s.subgraphs, Connections: s.settings.PeerConnections, TLS: certificates, Log: s.env.Log,
	})
	s.onStop(transport.Close)
	s.transport = telemetry.NewTransport(transport, names(s.share.all))
	if s.env.WrapTransport != nil {
		s.transport = s.env.WrapTransport(s.transport)
	}
	return nil
}

func (s *Site) onClose(closer func() error) { s.closers = append(s.closers, closer) }

func (s *Site) onStop(stop func()) { s.onClose(func() error { stop(); return nil }) }

// Close stops everything, in the reverse of the order that it started in.
func (s *Site) Close() (err error) {
	for _, closer := range slices.Backward(s.closers) {
		err = errors.Join(err, closer())
	}
	s.closers = nil
	return err
}
