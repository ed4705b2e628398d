package graph

import (
	"context"
	"log/slog"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/gqlerror"

	"madang/internal/events/live"
	"madang/internal/panics"
)

type streamKey struct{}

// streamState carries what gqlgen's channels have no place for.
type streamState struct {
	// root is the subscription's field. gqlgen leaves it out of the paths of a message's errors.
	root *graphql.FieldContext
	// source is nil unless the resolver has called Stream, and again once the subscription has failed.
	source source
}

// source is a subscription, whatever the type of its messages.
type source interface {
	Notify(wake func())
	Idle() bool
	// advance puts the next message in the resolver's channel, or closes that. The source must not be idle.
	advance() error
}

// Stream turns a subscription into what its resolver returns. The channel is filled only when gqlgen is
// about to read it, so no goroutine waits at either end.
func Stream[From, To any](ctx context.Context, subscription *live.Subscription[From], convert func(From) To) <-chan To {
	state, messages := streamOf(ctx), make(chan To, 1)
	state.root, state.source = graphql.GetFieldContext(ctx), &converter[From, To]{subscription, convert, messages}
	return messages
}

// streamOf gives an empty state for an operation that is no subscription.
func streamOf(ctx context.Context) *streamState {
	if state, ok := ctx.Value(streamKey{}).(*streamState); ok {
		return state
	}
	return &streamState{}
}

type converter[From, To any] struct {
	*live.Subscription[From]
	convert func(From) To
	to      chan<- To
}

func (c *converter[From, To]) advance() error {
	message, ok := c.Take()
	if !ok {
		close(c.to)
		return c.Err()
	}
	c.to <- c.convert(message)
	return nil
}

// idle reports that asking for a message now would be too early.
func (s *streamState) idle() bool { return s.source != nil && s.source.Idle() }

func (s *streamState) notify(wake func()) {
	if s.source != nil {
		s.source.Notify(wake)
	}
}

// reportErrors gives errors their true paths, and sends the one that ends a subscription as a last
// message, so that it never just falls silent.
func reportErrors(ctx context.Context, next graphql.OperationHandler, log *slog.Logger) graphql.ResponseHandler {
	state := &streamState{}
	respond := next(context.WithValue(ctx, streamKey{}, state))
	return func(ctx context.Context) *graphql.Response {
		if state.source == nil {
			return respond(ctx)
		}
		ctx = graphql.WithFieldContext(ctx, &graphql.FieldContext{Field: state.root.Field})
		response, err := panics.CatchResult(func() (*graphql.Response, error) {
			if err := state.source.advance(); err != nil {
				return nil, err
			}
			return respond(ctx), nil
		})
		if err != nil {
			state.source, respond = nil, graphql.OneShot(nil)
			return &graphql.Response{Errors: gqlerror.List{present(ctx, err, log)}}
		}
		return response
	}
}
