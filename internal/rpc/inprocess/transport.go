// Package inprocess carries HTTP between handlers in one process, so that a site in one binary and
// a site of separate services run the same code.
package inprocess

import (
	"context"
	"fmt"
	"net/http"
	"runtime/debug"
	"strings"
	"sync"

	"madang/internal/budget"
	"madang/internal/rpc/forwarded"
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
	if request.Header.Get("Accept") == "text/event-stream" || forwarded.Is(request) {
		return serveStream(mounted.(http.Handler), request)
	}
	// As over a network, cancellation reaches the handler and the caller's context values do not.
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	defer context.AfterFunc(request.Context(), cancel)()
	// The handler's memory is the caller's to pay for, since they are in one process.
	ctx, repay := budget.Lend(ctx, request.Context())
	defer repay()
	// The caller's own goroutine is the cheapest one to run the handler on.
	var body strings.Builder
	w := newWriter(&body)
	if err := serve(ctx, mounted.(http.Handler), w, request); err != nil {
		return nil, err
	}
	if err := request.Context().Err(); err != nil {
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

func serve(ctx context.Context, handler http.Handler, w *writer, request *http.Request) (err error) {
	request = request.WithContext(ctx)
	if request.Body == nil {
		request.Body = http.NoBody
	}
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%s panicked: %v\n%s", request.URL, cause, debug.Stack())
		}
		w.WriteHeader(http.StatusOK)
		_ = request.Body.Close()
	}()
	handler.ServeHTTP(w, request)
	return nil
}
