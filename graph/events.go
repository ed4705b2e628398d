package graph

import (
	"context"
	"net/http"

	"github.com/99designs/gqlgen/graphql"

	"madang/graph/wire"
	"madang/internal/budget"
	"madang/internal/rpc/inprocess"
	"madang/internal/worker"
)

// shortEvent is part of what a subscription takes anyway. All may wait with one at once, while the
// gateway delivers the last, and none must be evicted for it.
const shortEvent = 4 * budget.KiB

// stream answers with server-sent events. For a gateway in this process it returns at once, and the
// events follow.
func (t transport) stream(ctx context.Context, w http.ResponseWriter, respond graphql.ResponseHandler) {
	w.Header().Set("Content-Type", "text/event-stream")
	w.Header().Set("Cache-Control", "no-cache")
	finish, detached := inprocess.Detach(w)
	if !detached {
		finished := make(chan struct{})
		defer func() { <-finished }() // net/http ends the response when the handler returns.
		finish = func() { close(finished) }
		t.send(w, []byte(wire.Comment)) // If the caller has gone, ctx ends.
	}
	pump := worker.NewPump(func() bool { return t.drain(ctx, w, respond) }, func(panicked error) {
		if panicked != nil {
			t.log.ErrorContext(ctx, "an event stream panicked", "error", panicked)
		}
		finish()
	})
	streamOf(ctx).notify(pump.Wake)
	pump.Wake()
}

// drain sends the messages that are waiting.
func (t transport) drain(ctx context.Context, w http.ResponseWriter, respond graphql.ResponseHandler) (finished bool) {
	for state := streamOf(ctx); !state.idle(); {
		event := t.nextEvent(ctx, respond)
		if event == nil {
			t.send(w, []byte(wire.Complete))
			return true
		}
		if !t.send(w, event) {
			return true
		}
	}
	return false
}

// nextEvent gives each message an account of its own. It returns nil after the last.
func (t transport) nextEvent(ctx context.Context, respond graphql.ResponseHandler) []byte {
	ctx, release := t.messages.Open(ctx)
	defer release()
	if response := withinBudget(ctx, respond); response != nil {
		return wire.Event(response)
	}
	return nil
}

func (t transport) send(w http.ResponseWriter, event []byte) (sent bool) {
	var err error
	if len(event) <= shortEvent {
		_, err = w.Write(event)
	} else {
		err = t.messages.Unsent.Write(w, event)
	}
	return err == nil && http.NewResponseController(w).Flush() == nil
}
