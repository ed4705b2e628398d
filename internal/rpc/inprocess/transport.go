// Package inprocess carries HTTP between handlers in one process, so that a site in one binary and
// a site of separate services run the same code.
package inprocess

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"runtime/debug"
	"strings"
	"sync"

	"madang/internal/budget"
)

// Transport is an http.RoundTripper that picks a handler by the request's host.
type Transport struct{ hosts sync.Map }

// Mount makes handler answer for host.
func (t *Transport) Mount(host string, handler http.Handler) { t.hosts.Store(host, handler) }

// RoundTrip implements http.RoundTripper.
func (t *Transport) RoundTrip(request *http.Request) (*http.Response, error) {
	if err := request.Context().Err(); err != nil {
		return nil, err
	}
	mounted, ok := t.hosts.Load(request.URL.Host)
	if !ok {
		return nil, fmt.Errorf("%s is not running", request.URL.Host)
	}
	// As over a network, cancellation reaches the handler and the caller's context values do not.
	ctx, cancel := context.WithCancel(context.Background())
	unlink := context.AfterFunc(request.Context(), cancel)
	call := exchange{
		handler: mounted.(http.Handler),
		request: request.WithContext(ctx),
		finish:  func() { unlink(); cancel() },
	}
	if request.Body == nil {
		call.request.Body = http.NoBody
	}
	if request.Header.Get("Accept") == "text/event-stream" {
		return call.streamed(request.Context())
	}
	return call.buffered(request.Context())
}

type exchange struct {
	handler http.Handler
	request *http.Request
	finish  func()
}

// buffered runs the handler on the caller's goroutine, which is the cheapest way to call it.
func (e exchange) buffered(caller context.Context) (*http.Response, error) {
	defer e.finish()
	// The handler's memory is the caller's to pay for, since they are in one process.
	ctx, repay := budget.Lend(e.request.Context(), caller)
	defer repay()
	e.request = e.request.WithContext(ctx)
	var body strings.Builder
	w := newWriter(&body)
	if err := e.serve(w); err != nil {
		return nil, err
	}
	if err := caller.Err(); err != nil {
		return nil, err
	}
	return w.response(&wholeBody{*strings.NewReader(body.String()), body.String()}, body.Len()), nil
}

// wholeBody implements budget.Text.
type wholeBody struct {
	strings.Reader
	text string
}

func (b *wholeBody) Text() string { return b.text }
func (*wholeBody) Close() error   { return nil }

func (e exchange) streamed(caller context.Context) (*http.Response, error) {
	body, pipe := io.Pipe()
	w := newWriter(pipe)
	// A handler that is blocked in a write must notice the caller leaving.
	unlink := context.AfterFunc(caller, func() { pipe.CloseWithError(caller.Err()) })
	go func() {
		defer e.finish()
		defer unlink()
		pipe.CloseWithError(e.serve(w))
	}()
	select {
	case <-w.started:
		return w.response(streamBody{body, e.finish}, -1), nil
	case <-caller.Done():
		return nil, caller.Err()
	}
}

func (e exchange) serve(w *writer) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%s panicked: %v\n%s", e.request.URL, cause, debug.Stack())
		}
		w.WriteHeader(http.StatusOK)
		_ = e.request.Body.Close()
	}()
	e.handler.ServeHTTP(w, e.request)
	return nil
}

// streamBody ends the handler's request when the reader hangs up.
type streamBody struct {
	*io.PipeReader
	hangUp func()
}

func (b streamBody) Close() error {
	b.hangUp()
	return b.PipeReader.Close()
}
