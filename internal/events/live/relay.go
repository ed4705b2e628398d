package live

import (
	"context"
	"errors"
	"io"
	"log/slog"

	"github.com/hashicorp/golang-lru/v2/simplelru"

	"madang/internal/events/stream"
	"madang/internal/panics"
)

// maxPending bounds both the events that wait to be handled and those remembered as seen.
const maxPending = 256

// Relay is a source for subscribers who must get every event, or be told that they may not have.
type Relay[E any, ID comparable] struct {
	Bus *stream.Bus
	Log *slog.Logger
	// Missed ends the feed if an event may have been lost: the link to the broker broke, or too many were waiting.
	Missed error
	// Watch starts to give events to seen, which never blocks.
	Watch func(seen func(E)) (stop func(), err error)
	// ID tells repeats, since an outbox may publish an event twice. An event with the zero ID is never one.
	ID func(E) ID
	// Handle takes one event at a time. An error ends the feed, and io.EOF does so normally.
	Handle func(context.Context, E) error
}

// Start runs the relay until it is stopped. It calls end when it can go no further.
func (r Relay[E, ID]) Start(end func(error)) (stop func(), err error) {
	ctx, cancel := context.WithCancel(context.Background())
	interrupted, pending := r.Bus.Interrupted(), make(chan E, maxPending)
	unwatch, err := r.Watch(func(event E) {
		select {
		case pending <- event:
		default:
			cancel()
		}
	})
	if err != nil {
		cancel()
		return nil, err
	}
	go func() {
		if err := panics.Log(ctx, r.Log, "relay events to subscribers", func() { end(r.run(ctx, pending, interrupted)) }); err != nil {
			end(err)
		}
	}()
	return func() { unwatch(); cancel() }, nil
}

func (r Relay[E, ID]) run(ctx context.Context, pending <-chan E, interrupted <-chan struct{}) error {
	var none ID
	seen, err := simplelru.NewLRU[ID, struct{}](maxPending, nil)
	for err == nil {
		select {
		case <-ctx.Done():
			return r.Missed
		case <-interrupted:
			return r.Missed
		case event := <-pending:
			if id := r.ID(event); id == none || !seen.Contains(id) {
				seen.Add(id, struct{}{})
				err = r.Handle(ctx, event)
			}
		}
	}
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}
