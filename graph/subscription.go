package graph

import (
	"context"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/gqlerror"

	"madang/internal/fault"
	"madang/internal/live"
)

type endingKey struct{}

// ending carries the error that ended a subscription, for which gqlgen's channels have no place.
type ending chan *gqlerror.Error

// Stream turns a subscription into what its resolver returns.
func Stream[From, To any](ctx context.Context, subscription *live.Subscription[From], convert func(From) To) <-chan To {
	messages := make(chan To)
	go func() {
		defer close(messages)
		for message := range subscription.Messages {
			select {
			case messages <- convert(message):
			case <-ctx.Done():
				return
			}
		}
		if err := subscription.Err(); err != nil {
			ctx.Value(endingKey{}).(ending) <- clientError(fault.From(err), graphql.GetPath(ctx))
		}
	}()
	return messages
}

// explainEnd sends that error as a last message, so that a subscription never just falls silent.
func explainEnd(ctx context.Context, next graphql.OperationHandler) graphql.ResponseHandler {
	end := make(ending, 1)
	respond := next(context.WithValue(ctx, endingKey{}, end))
	return func(ctx context.Context) *graphql.Response {
		if response := respond(ctx); response != nil {
			return response
		}
		select {
		case err := <-end:
			return &graphql.Response{Errors: gqlerror.List{err}}
		default:
			return nil
		}
	}
}
