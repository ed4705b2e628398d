// Package gateway is the public edge of the site. It takes GraphQL over GET, POST, server-sent events
// and WebSocket, works out who is asking, and has the engine run the operation over the subgraphs.
package gateway

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/netip"
	"time"

	"github.com/99designs/gqlgen/graphql/handler"

	"madang/gateway/browser"
	"madang/gateway/compose"
	"madang/gateway/engine"
	"madang/graph/viewer"
	"madang/internal/cache"
	"madang/internal/clock"
	"madang/internal/signing"
)

const (
	// maxBodyBytes leaves room for a body of 50,000 characters that are all escaped surrogate pairs.
	maxBodyBytes = 2 << 20
	// maxParserTokens also bounds validation, which compares every two fields of the same name.
	maxParserTokens = 2000

	defaultRecheckInterval = time.Minute
	// defaultKeepAlive is well inside the minute after which proxies tend to drop a quiet connection.
	defaultKeepAlive = 20 * time.Second
	// writeTimeout is how long a subscriber may take to accept one message.
	writeTimeout = 10 * time.Second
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
	// TrustedProxies are believed when their X-Forwarded-For names the client.
	TrustedProxies []netip.Prefix
	Limits         Limits
	// Cache is where gateways share their rate limits, and Now the clock that those go by.
	Cache *cache.Store
	Now   clock.Clock

	// FetchTimeout bounds each request to a subgraph. The default is 10 s.
	FetchTimeout time.Duration
	// RecheckInterval is how often an open subscription's token is checked. The default is a minute.
	RecheckInterval time.Duration
	// KeepAlive is how often something is sent on an open stream. The default is 20 s.
	KeepAlive time.Duration
}

// Gateway is the handler for /graphql.
type Gateway struct {
	server    *handler.Server
	streams   *streams
	addresses addresses
}

// New composes the subgraphs. It does not call them, so they need not be up yet.
func New(config Config) (*Gateway, error) {
	if config.Transport == nil || config.Identify == nil || len(config.Key) == 0 {
		return nil, errors.New("the gateway needs a Transport, a Key and Identify")
	}
	log := cmp.Or(config.Log, slog.Default())
	super, err := compose.Compose(config.Subgraphs)
	if err != nil {
		return nil, fmt.Errorf("compose the subgraphs: %w", err)
	}
	sessions, err := newSessions(config.Identify)
	if err != nil {
		return nil, err
	}
	access := &access{
		sessions: sessions, key: config.Key, log: log,
		recheckInterval: cmp.Or(config.RecheckInterval, defaultRecheckInterval),
	}
	executable, err := engine.New(engine.Config{
		Supergraph: super, Transport: config.Transport, Vouch: access.vouch, Log: log, FetchTimeout: config.FetchTimeout,
	})
	if err != nil {
		return nil, err
	}

	streams, keepAlive := newStreams(), cmp.Or(config.KeepAlive, defaultKeepAlive)
	server := handler.New(executable)
	server.AddTransport(socketTransport{streams, keepAlive})
	server.AddTransport(eventTransport{streams, keepAlive})
	server.AddTransport(plainTransport{})
	server.SetParserTokenLimit(maxParserTokens)
	server.SetQueryCache(newDocumentCache())
	server.SetErrorPresenter(present)
	server.SetRecoverFunc(recoverTo(log))
	server.AroundOperations(access.guard)
	return &Gateway{server: server, streams: streams, addresses: addresses{trusted: config.TrustedProxies, key: config.Key}}, nil
}

func (g *Gateway) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	token := browser.Token(r.Header.Get("Authorization"))
	g.server.ServeHTTP(w, r.WithContext(withAddress(withToken(r.Context(), token), g.addresses.of(r))))
}

// Close ends every event stream and socket, refuses new ones, and waits until they are gone. Call it
// before http.Server.Shutdown, which would wait for the streams for ever and does not know of the
// sockets. Plain requests are still served, so that Shutdown can let them finish.
func (g *Gateway) Close() { g.streams.close() }
