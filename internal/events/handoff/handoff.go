// Package handoff gives writers read-your-writes. After a commit, the writer hands the event
// straight to the subgraph that projects it, and waits briefly. The stream delivers the same event
// anyway, and remains the guarantee; handlers are idempotent, so the second copy changes nothing.
//
// Waiting for the streamed copy instead would fail exactly when it matters: behind a backlog, or
// with the broker down.
package handoff

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"log/slog"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"

	"madang/internal/events/stream"
	"madang/internal/panics"
	"madang/internal/rpc"
)

// rememberedEvents is more than are on their way through the broker at once, unless it has a backlog.
const rememberedEvents = 4096

// Serve lets writers hand a topic's events to handle. It returns the handler for the stream, which passes over
// an event that this process has just applied, once. Whatever comes after that is handled as usual.
func Serve[T any](server *rpc.Server, topic stream.Topic[T], handle stream.Handler[T]) stream.Handler[json.RawMessage] {
	applied, _ := lru.New[[sha256.Size]byte, struct{}](rememberedEvents) // It fails only for a size below one.
	decodeAndHandle := func(ctx context.Context, payload json.RawMessage) error {
		var event T
		if err := json.Unmarshal(payload, &event); err != nil {
			return err
		}
		return handle(ctx, event)
	}
	call[json.RawMessage](topic.Name, topic.Projector).Serve(server, func(ctx context.Context, payload json.RawMessage) (struct{}, error) {
		err := decodeAndHandle(context.WithValue(ctx, awaited{}, true), payload)
		if err == nil {
			applied.Add(sha256.Sum256(payload), struct{}{})
		}
		return struct{}{}, err
	})
	return func(ctx context.Context, payload json.RawMessage) error {
		if applied.Remove(sha256.Sum256(payload)) {
			return nil
		}
		return decodeAndHandle(ctx, payload)
	}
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
	applied, giveUp := make(chan struct{}), time.After(s.Patience)
	go func() {
		defer close(applied)
		// The call outlives the wait, under its own deadline, so that a projector which is merely
		// slow still gets the event and does not trip the breaker.
		_ = panics.Log(ctx, s.Log, "hand an event to "+projector, func() {
			_, _ = call[json.RawMessage](message.Topic, projector).Do(context.WithoutCancel(ctx), s.Peers, message.Payload)
		})
	}()
	return func() {
		select {
		case <-applied:
		case <-giveUp:
		}
	}
}

func call[T any](topic, projector string) rpc.Call[T, struct{}] {
	return rpc.NewCall[T, struct{}]("apply_"+topic, projector)
}
