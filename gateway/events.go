package gateway

import (
	"context"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/ast"
)

const eventStreamType = "text/event-stream"

// eventTransport is the graphql-sse protocol, with a connection for each operation. gqlgen's own
// sends keep-alives from a goroutine that may still write after the handler has returned.
type eventTransport struct {
	streams   *streams
	keepAlive time.Duration
}

func (eventTransport) Supports(r *http.Request) bool {
	return strings.Contains(r.Header.Get("Accept"), eventStreamType)
}

func (t eventTransport) Do(w http.ResponseWriter, r *http.Request, exec graphql.GraphExecutor) {
	op, rejected := readOperation(w, r, exec)
	if rejected != nil {
		rejected.write(w, r)
		return
	}
	ctx, end := context.WithCancelCause(r.Context())
	defer end(nil)
	serve := func() { t.serve(ctx, &eventWriter{w: w, hangUp: end}, op) }
	if op.kind != ast.Subscription {
		serve()
	} else if !t.streams.run(serve, func() { end(errClosing) }) {
		writeResponse(w, r, http.StatusServiceUnavailable, refusal(errClosing))
	}
}

func (t eventTransport) serve(ctx context.Context, events *eventWriter, op operation) {
	events.w.Header().Set("Content-Type", eventStreamType)
	events.w.Header().Set("Cache-Control", "no-store")
	events.w.Header().Set("X-Accel-Buffering", "no") // or nginx holds events back
	events.send([]byte(comment))
	defer events.keepAlive(t.keepAlive)()

	respond, ctx := op.start(ctx)
	for response := respond(ctx); response != nil; response = respond(ctx) {
		events.send(append(appendResponse([]byte("event: next\ndata: "), response), "\n\n"...))
	}
	// A browser's EventSource drops an event that has no data line.
	events.send([]byte("event: complete\ndata:\n\n"))
}

const comment = ":\n\n"

type eventWriter struct {
	mu     sync.Mutex
	w      http.ResponseWriter
	hangUp context.CancelCauseFunc
}

func (e *eventWriter) send(event []byte) {
	e.mu.Lock()
	defer e.mu.Unlock()
	// A writer that cannot take a deadline can still stream.
	controller := http.NewResponseController(e.w)
	_ = controller.SetWriteDeadline(time.Now().Add(writeTimeout))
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
