// Package handoff gives writers read-your-writes. After a commit, the writer hands the event
// straight to the subgraph that projects it, and waits briefly. The stream delivers the same event
// anyway, and remains the guarantee; handlers are idempotent, so the second copy changes nothing.
//
// Waiting for the streamed copy instead would fail exactly when it matters: behind a backlog, or
// with the broker down.
package handoff

import (
	"context"
	"encoding/json"
	"log/slog"
	"time"

	"madang/internal/events/stream"
	"madang/internal/panics"
	"madang/internal/rpc"
	"madang/internal/stack"
)

// Serve lets writers hand a topic's events to handle.
func Serve[T any](server *rpc.Server, topic stream.Topic[T], handle stream.Handler[T]) {
	call[T](topic.Name, topic.Projector).Serve(server, func(ctx context.Context, event T) (struct{}, error) {
		return struct{}{}, handle(context.WithValue(ctx, awaited{}, true), event)
	})
}

type awaited struct{}

// IsAwaited reports whether a writer is waiting for the event that is being handled.
func IsAwaited(ctx context.Context) bool { return ctx.Value(awaited{}) != nil }

// Sender hands committed events to their projectors.
type Sender struct {
	Peers *rpc.Client
	Log   *slog.Logger
	// Patience is the longest that a writer waits.
	Patience time.Duration
}

// Deliver hands the message over. wait returns when the projector has applied it, has failed to, or is taking
// too long.
func (s Sender) Deliver(ctx context.Context, projector string, message stream.Message) (wait func()) {
	applied, giveUp := make(chan struct{}), time.Now().Add(s.Patience)
	go func() {
		defer close(applied)
		stack.Reserve()
		// The call outlives the wait, under its own deadline, so that a projector which is merely
		// slow still gets the event and does not trip the breaker.
		_ = panics.Log(ctx, s.Log, "hand an event to "+projector, func() {
			_, _ = call[json.RawMessage](message.Topic, projector).Do(context.WithoutCancel(ctx), s.Peers, message.Payload)
		})
	}()
	return func() {
		select {
		case <-applied:
		case <-time.After(time.Until(giveUp)):
		}
	}
}

func call[T any](topic, projector string) rpc.Call[T, struct{}] {
	return rpc.NewCall[T, struct{}]("apply_"+topic, projector)
}
