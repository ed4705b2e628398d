package gateway

import (
	"context"
	"errors"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/vektah/gqlparser/v2/ast"

	"madang/graph/wire"
	"madang/internal/budget"
	"madang/internal/worker"
)

const eventStreamType = "text/event-stream"

func acceptsEvents(r *http.Request) bool {
	return strings.Contains(r.Header.Get("Accept"), eventStreamType)
}

// serveEvents speaks the graphql-sse protocol, with a connection for each operation. gqlgen's own
// transport sends keep-alives from a goroutine that may still write after the handler has returned.
func (g *Gateway) serveEvents(w http.ResponseWriter, r *http.Request) {
	op, rejected := g.readOperation(w, r)
	if rejected != nil {
		g.reject(w, r, rejected)
		return
	}
	g.answerWithEvents(w, r, op)
}

func (g *Gateway) answerWithEvents(w http.ResponseWriter, r *http.Request, op operation) {
	ctx, end := context.WithCancelCause(r.Context())
	defer end(nil)
	events := &eventWriter{w: w, unsent: g.unsent, timeout: g.limits.SubscriberTimeout, hangUp: end}
	if op.kind != ast.Subscription {
		g.sendEvents(ctx, events, op)
		return
	}
	leave, rejected := g.occupancy.enter(addressFrom(ctx), onePlace)
	if rejected != nil {
		g.reject(w, r, rejected)
		return
	}
	defer leave()
	closed, ok := g.streams.enter(func() { end(errClosing) })
	if !ok {
		g.writeResponse(w, r, http.StatusServiceUnavailable, refusal(errClosing))
		return
	}
	defer closed()
	g.sendEvents(ctx, events, op)
}

func (g *Gateway) sendEvents(ctx context.Context, events *eventWriter, op operation) {
	answers := g.executor.run(ctx, op)
	closeAnswers := sync.OnceFunc(answers.close)
	defer closeAnswers()
	events.w.Header().Set("Content-Type", eventStreamType)
	events.w.Header().Set("Cache-Control", "no-store")
	events.w.Header().Set("X-Accel-Buffering", "no") // or nginx holds events back
	events.send([]byte(wire.Comment))
	defer events.finish()
	worker.Repeat(ctx, g.keepAlive, func() { events.send([]byte(wire.Comment)) })

	isClosing := func() bool { return errors.Is(context.Cause(ctx), errClosing) }
	for response := answers.next(); response != nil && !isClosing(); response = answers.next() {
		events.send(wire.Event(response))
	}
	closeAnswers() // Its places are free before the client hears so.
	if isClosing() {
		return // A stream that just stops makes a client subscribe again, which "complete" would not.
	}
	events.send([]byte(wire.Complete))
}

type eventWriter struct {
	mu       sync.Mutex
	w        http.ResponseWriter
	unsent   *budget.Buffers
	timeout  time.Duration
	hangUp   context.CancelCauseFunc
	finished bool
}

func (e *eventWriter) send(event []byte) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.finished {
		return
	}
	controller := http.NewResponseController(e.w)
	e.hurry()
	err := e.unsent.Write(e.w, event)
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

// finish keeps a late keep-alive away from the writer, which is not ours once the handler has returned.
func (e *eventWriter) finish() {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.finished = true
	e.hurry() // net/http has yet to write the end of the body.
}
