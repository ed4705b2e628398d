// Package gateway is the public edge of the site. It takes GraphQL over GET, POST, server-sent events
// and WebSocket, works out who is asking, and has the engine run the operation over the subgraphs.
package gateway

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"net/http"
	"net/netip"
	"strings"
	"time"

	"madang/contract/viewer"
	"madang/gateway/browser"
	"madang/gateway/compose"
	"madang/internal/budget"
	"madang/internal/cache"
	"madang/internal/clock"
	"madang/internal/rpc/signing"
)

const (
	defaultRecheckInterval = time.Minute
	// defaultKeepAlive is well inside the minute after which proxies tend to drop a quiet connection.
	defaultKeepAlive = 20 * time.Second
)

// Subgraph is one service's name and its whole schema.
type Subgraph = compose.Subgraph

// Config is what a Gateway needs. The durations are optional.
type Config struct {
	Subgraphs []Subgraph
	// Transport reaches a subgraph at http://NAME/graphql, and must stream response bodies.
	Transport http.RoundTripper
	Key       signing.Key
	// Identify asks who holds a token. An unknown, ended or expired token is a guest with a nil error;
	// an error is an outage.
	Identify func(ctx context.Context, token string) (viewer.Viewer, error)
	Log      *slog.Logger
	// TrustedProxies are believed when their X-Forwarded-For names the client. Without any, a peer on
	// loopback is believed about the last hop.
	TrustedProxies []netip.Prefix
	Limits         Limits
	// Rates must have every rate that a subgraph names in a @rateLimit directive.
	Rates []Rate
	// Cache is where gateways share their rate limits, and Now the clock that those go by. Without
	// a Cache, the gateway counts alone.
	Cache *cache.Store
	Now   clock.Clock

	// FetchTimeout bounds each request to a subgraph. The default is 10 s.
	FetchTimeout time.Duration
	// RecheckInterval is how often an open subscription's token is checked. The default is a minute.
	RecheckInterval time.Duration
	// Slow is how long an operation may take before it is logged. The default is for ever.
	Slow time.Duration
	// KeepAlive is how often something is sent on an open stream. The default is 20 s.
	KeepAlive time.Duration
}

// Gateway is the handler for /graphql.
type Gateway struct {
	executor  *executor
	limits    Limits
	keepAlive time.Duration
	occupancy *occupancy
	transfers *occupancy
	transport http.RoundTripper
	log       *slog.Logger
	streams   *streams
	addresses *addresses
	// unread and unsent hold requests and responses while they wait for a client, or for a turn.
	unread, unsent *budget.Buffers
}

// New composes the subgraphs. It does not call them, so they need not be up yet.
func New(config Config) (*Gateway, error) {
	if config.Transport == nil || config.Identify == nil || len(config.Key) == 0 {
		return nil, errors.New("the gateway needs a Transport, a Key and Identify")
	}
	if err := config.Limits.Check(); err != nil {
		return nil, err
	}
	config.Log = cmp.Or(config.Log, slog.Default())
	config.RecheckInterval = cmp.Or(config.RecheckInterval, defaultRecheckInterval)
	if config.Now == nil {
		config.Now = clock.System
	}
	unsent := budget.NewBuffers(unsentBytes, unsentGrace)
	executor, err := newExecutor(config, unsent)
	if err != nil {
		return nil, err
	}
	return &Gateway{
		executor:  executor,
		limits:    config.Limits,
		keepAlive: cmp.Or(config.KeepAlive, defaultKeepAlive),
		occupancy: streamOccupancy(config.Limits),
		transfers: transferOccupancy(config.Limits),
		transport: config.Transport,
		log:       config.Log,
		unread:    budget.NewBuffers(unreadBytes, 0),
		unsent:    unsent,
		streams:   newStreams(),
		addresses: &addresses{trusted: config.TrustedProxies, key: config.Key, log: config.Log},
	}, nil
}

func (g *Gateway) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	token := browser.Token(r.Header.Get("Authorization"))
	r = r.WithContext(withClient(withAddress(withToken(r.Context(), token), g.addresses.of(r)), readClient(r)))
	switch {
	case strings.EqualFold(r.Header.Get("Upgrade"), "websocket"):
		g.serveSocket(w, r)
	// A client that also takes JSON, as urql does, gets a stream only for a subscription.
	case acceptsEvents(r) && !strings.Contains(r.Header.Get("Accept"), "json"):
		g.serveEvents(w, r)
	default:
		g.servePlain(w, r)
	}
}

// AdmitSession draws on the rate for a request to /session, which asks account about a token.
func (g *Gateway) AdmitSession(r *http.Request) error {
	return g.executor.rates.admitSession(withAddress(r.Context(), g.addresses.of(r)))
}

// Close ends every event stream and socket, refuses new ones, and waits until they are gone. Call it
// before http.Server.Shutdown, which would wait for the streams for ever and does not know of the
// sockets. Plain requests are still served, so that Shutdown can let them finish.
func (g *Gateway) Close() { g.streams.close() }
