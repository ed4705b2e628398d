// Package peers carries requests to subgraphs in other processes. It spreads them over the copies of
// each, and keeps them away from a copy that is down or hung.
package peers

import (
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"sync/atomic"
	"time"

	"madang/internal/rpc/forwarded"
	"madang/internal/worker"
)

const (
	dialTimeout = 2 * time.Second
	// idleTimeout is shorter than a server's, so that the server never closes a connection first.
	idleTimeout = time.Minute
	// A connection that carries streams is pinged when it has been quiet this long.
	quietBeforePing = 5 * time.Second
	// streamConnections is for each copy. One carries thousands of streams.
	streamConnections = 32
)

var errSilent = errors.New("no copy answers")

// Config is what a Transport needs.
type Config struct {
	Directory Directory
	// Local takes the requests for subgraphs that are not in the directory.
	Local http.RoundTripper
	// Connections bounds the requests in flight to each copy.
	Connections int
	TLS         *tls.Config
	Log         *slog.Logger
}

// Transport is an http.RoundTripper for requests whose host is a subgraph's name.
type Transport struct {
	local                    http.RoundTripper
	requests, streams, files *http.Transport
	subgraphs                map[string]*subgraph
	watchers                 *worker.Group
}

type subgraph struct {
	copies []*replica
	turn   atomic.Uint32
}

// New connects to nothing yet, so processes can start in any order.
func New(config Config) *Transport {
	dial := (&net.Dialer{Timeout: dialTimeout}).DialContext
	t := &Transport{local: config.Local, subgraphs: map[string]*subgraph{}, watchers: worker.NewGroup(config.Log)}
	t.requests = &http.Transport{
		DialContext: dial, TLSClientConfig: config.TLS, TLSHandshakeTimeout: dialTimeout, IdleConnTimeout: idleTimeout,
		MaxConnsPerHost: config.Connections, MaxIdleConnsPerHost: config.Connections, DisableCompression: true,
	}
	// Over HTTP/2 subscriptions share a connection, and its pings end them if the copy hangs.
	t.streams = t.requests.Clone()
	t.streams.MaxConnsPerHost, t.streams.Protocols = streamConnections, new(http.Protocols)
	t.streams.Protocols.SetHTTP2(true)
	t.streams.Protocols.SetUnencryptedHTTP2(true)
	t.streams.HTTP2 = &http.HTTP2Config{SendPingTimeout: quietBeforePing, PingTimeout: quietBeforePing}

	// A slow download must not hold a connection that queries wait for. The gateway bounds these.
	t.files = t.requests.Clone()
	t.files.MaxConnsPerHost = 0
	// A probe must not queue behind the requests that it is to judge.
	probes := t.requests.Clone()
	probes.DisableKeepAlives = true
	for name, addresses := range config.Directory {
		t.subgraphs[name] = &subgraph{}
		for _, base := range addresses {
			r := newReplica(base.JoinPath(name), probes, config.Log.With("subgraph", name, "address", base.Host))
			t.subgraphs[name].copies = append(t.subgraphs[name].copies, r)
			t.watchers.Go(r.watch)
		}
	}
	return t
}

// Repeatable marks a request that may be sent again, to the same copy or another, if its answer is lost.
func Repeatable(request *http.Request) { request.Header[repeatableMark] = nil }

// repeatableMark is the header that net/http looks for. With no value, it is not sent.
const repeatableMark = "Idempotency-Key"

// RoundTrip implements http.RoundTripper.
func (t *Transport) RoundTrip(request *http.Request) (*http.Response, error) {
	to, isRemote := t.subgraphs[request.URL.Host]
	if !isRemote {
		return t.local.RoundTrip(request)
	}
	carrier := t.requests
	if request.Header.Get("Accept") == "text/event-stream" {
		carrier = t.streams
	} else if forwarded.Is(request) {
		carrier = t.files
	}
	_, repeatable := request.Header[repeatableMark]
	failure := errSilent
	for _, r := range to.candidates() {
		response, err := r.send(carrier, request)
		if err == nil {
			return response, nil
		}
		if failure = err; request.Context().Err() != nil || !repeatable && !neverSent(err) {
			break
		}
	}
	return nil, fmt.Errorf("%s: %w", request.URL.Host, failure)
}

// candidates takes the copies in turn. One that was refusing comes last, since it may be back and
// asking costs nothing. One that is silent would cost a timeout.
func (s *subgraph) candidates() []*replica {
	var well, refusing []*replica
	first := int(s.turn.Add(1) % uint32(len(s.copies)))
	for i := range s.copies {
		switch r := s.copies[(first+i)%len(s.copies)]; r.health() {
		case answering:
			well = append(well, r)
		case refusingConnections:
			refusing = append(refusing, r)
		}
	}
	return append(well, refusing...)
}

func neverSent(err error) bool {
	failure, ok := errors.AsType[*net.OpError](err)
	return ok && failure.Op == "dial"
}

// Close ends the connections that are not in use.
func (t *Transport) Close() {
	t.watchers.Stop()
	t.requests.CloseIdleConnections()
	t.streams.CloseIdleConnections()
	t.files.CloseIdleConnections()
}
