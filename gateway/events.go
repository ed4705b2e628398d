package gateway

import (
	"context"
	"errors"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/vektah/gqlparser/v2/ast"
)

const eventStreamType = "text/event-stream"

func acceptsEvents(r *http.Request) bool {
	return strings.Contains(r.Header.Get("Accept"), eventStreamType)
}

// serveEvents speaks the graphql-sse protocol, with a connection for each operation. gqlgen's own
// transport sends keep-alives from a goroutine that may still write after the handler has returned.
func (g *Gateway) serveEvents(w http.ResponseWriter, r *http.Request) {
	op, rejected := g.executor.readOperation(w, r)
	if rejected != nil {
		rejected.write(w, r)
		return
	}
	g.answerWithEvents(w, r, op)
}

func (g *Gateway) answerWithEvents(w http.ResponseWriter, r *http.Request, op operation) {
	ctx, end := context.WithCancelCause(r.Context())
	defer end(nil)
	serve := func() { g.sendEvents(ctx, &eventWriter{w: w, timeout: g.limits.SubscriberTimeout, hangUp: end}, op) }
	if op.kind != ast.Subscription {
		serve()
		return
	}
	leave, rejected := g.occupancy.enter(addressFrom(ctx))
	if rejected != nil {
		rejected.write(w, r)
		return
	}
	defer leave()
	if !g.streams.run(serve, func() { end(errClosing) }) {
		writeResponse(w, r, http.StatusServiceUnavailable, refusal(errClosing))
	}
}

func (g *Gateway) sendEvents(ctx context.Context, events *eventWriter, op operation) {
	events.w.Header().Set("Content-Type", eventStreamType)
	events.w.Header().Set("Cache-Control", "no-store")
	events.w.Header().Set("X-Accel-Buffering", "no") // or nginx holds events back
	events.send([]byte(comment))
	defer events.hurry() // net/http writes the end of the body after the handler has returned.
	defer events.keepAlive(g.keepAlive)()

	isClosing := func() bool { return errors.Is(context.Cause(ctx), errClosing) }
	for response := range g.executor.run(ctx, op) {
		if isClosing() {
			break
		}
		events.send(append(appendResponse([]byte("event: next\ndata: "), response), "\n\n"...))
	}
	if isClosing() {
		return // A stream that just stops makes a client subscribe again, which "complete" would not.
	}
	// A browser's EventSource drops an event that has no data line.
	events.send([]byte("event: complete\ndata:\n\n"))
}

const comment = ":\n\n"

type eventWriter struct {
	mu      sync.Mutex
	w       http.ResponseWriter
	timeout time.Duration
	hangUp  context.CancelCauseFunc
}

func (e *eventWriter) send(event []byte) {
	e.mu.Lock()
	defer e.mu.Unlock()
	controller := http.NewResponseController(e.w)
	e.hurry()
	_, err := e.w.Write(event)
	if err == nil {
		err = controller.Flush()
	}
	if err != nil {
		e.hangUp(err)
		return
	}
	_ = controller.SetWriteDeadline(time.Time{})
}

// hurry bounds what is written next. A writer that cannot take a deadline can still stream.
func (e *eventWriter) hurry() {
	_ = http.NewResponseController(e.w).SetWriteDeadline(time.Now().Add(e.timeout))
}

// keepAlive sends comments until stop is called, which waits for the last one.
func (e *eventWriter) keepAlive(interval time.Duration) (stop func()) {
	var pinger sync.WaitGroup
	done := make(chan struct{})
	pinger.Go(func() {
		ticker := time.NewTicker(interval)
		defer ticker.Stop()
		for {
			select {
			case <-done:
				return
			case <-ticker.C:
				e.send([]byte(comment))
			}
		}
	})
	return func() {
		close(done)
		pinger.Wait()
	}
}
