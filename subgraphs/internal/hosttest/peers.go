package hosttest

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"time"

	"github.com/stretchr/testify/assert"

	"madang/internal/apitest"
	"madang/internal/fault"
	"madang/internal/rpc"
)

// Call asks the subgraph what another subgraph would.
func Call[Request, Response any](h *Host, call rpc.Call[Request, Response], request Request) Response {
	h.t.Helper()
	response, err := call.Do(h.t.Context(), h.Caller(), request)
	assert.NoError(h.t, err)
	return response
}

// Caller reaches the subgraph as another would.
func (h *Host) Caller() *rpc.Client { return rpc.NewClient(&h.transport, key) }

// Peer is the test's side of one call that the subgraph makes.
type Peer[Request any] struct {
	mu       sync.Mutex
	requests []Request
	refusing bool
	hold     *hold[Request]
}

type hold[Request any] struct {
	matches  func(Request) bool
	signal   func()
	released chan struct{}
}

// Answer has the test answer a call in its owner's place. It must come before Start. A call that the
// subgraph makes and nothing answers fails the test.
func Answer[Request, Response any](h *Host, call rpc.Call[Request, Response], answer func(Request) Response) *Peer[Request] {
	peer := &Peer[Request]{}
	call.Serve(h.peers, func(_ context.Context, request Request) (response Response, _ error) {
		peer.mu.Lock()
		peer.requests = append(peer.requests, request)
		refusing, hold := peer.refusing, peer.hold
		peer.mu.Unlock()
		if refusing {
			return response, fault.Outage("the database", errors.New("the test refuses this call"))
		}
		response = answer(request)
		if hold != nil && hold.matches(request) {
			hold.signal()
			select {
			case <-hold.released:
			case <-h.t.Context().Done():
			case <-time.After(apitest.Patience):
				h.t.Errorf("the answer to %+v was never released", request)
			}
		}
		return response, nil
	})
	return peer
}

// Requests returns those that have come since it was last called.
func (p *Peer[Request]) Requests() (taken []Request) {
	p.mu.Lock()
	defer p.mu.Unlock()
	taken, p.requests = p.requests, nil
	return taken
}

// Refuse makes the call fail as it does while its owner's database is down.
func (p *Peer[Request]) Refuse() (restore func()) {
	set := func(refusing bool) {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.refusing = refusing
	}
	set(true)
	return func() { set(false) }
}

// Hold works out answers as usual, and keeps them back until release is called. held is closed once
// one is waiting.
func (p *Peer[Request]) Hold() (held <-chan struct{}, release func()) {
	return p.HoldIf(func(Request) bool { return true })
}

// HoldIf is Hold for the requests that match.
func (p *Peer[Request]) HoldIf(matches func(Request) bool) (held <-chan struct{}, release func()) {
	waiting, released := make(chan struct{}), make(chan struct{})
	p.mu.Lock()
	defer p.mu.Unlock()
	p.hold = &hold[Request]{matches: matches, signal: sync.OnceFunc(func() { close(waiting) }), released: released}
	return waiting, func() { close(released) }
}

func (h *Host) peerClient() *rpc.Client { return rpc.NewClient(peerTransport{h}, key) }

// peerTransport takes the subgraph's calls to itself, or to the test.
type peerTransport struct{ *Host }

func (p peerTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	switch {
	case request.URL.Host == p.name:
		return p.transport.RoundTrip(request)
	case strings.HasPrefix(request.URL.Path, rpc.PathPrefix+"apply_"):
		// A writer is handing an event to its projector. The test sees that event through Published.
		return &http.Response{StatusCode: http.StatusOK, Body: io.NopCloser(strings.NewReader("{}"))}, nil
	}
	answer := httptest.NewRecorder()
	p.peers.ServeHTTP(answer, request)
	if answer.Code == http.StatusNotFound {
		p.t.Errorf("the test does not answer %s", request.URL)
	}
	return answer.Result(), nil
}
