package gateway

import (
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/ast"

	"madang/contract/viewer"
	"madang/internal/fault"
	"madang/internal/rpc/signing"
	"madang/internal/worker"
)

// access decides how fresh the knowledge of a viewer must be. It works on operations and not on HTTP
// requests, because one socket carries many operations, mutations among them.
type access struct {
	sessions        *sessions
	key             signing.Key
	recheckInterval time.Duration
}

// sender is who sent an operation, as far as is known when it starts.
type sender struct {
	viewer.Viewer
	err error
	// vouched is set once the answer has been signed, after which a mutation must ask again.
	vouched bool
}

type senderKey struct{}

// identify asks ahead of time, for the rate limits. The first vouch takes the same answer, so that
// limiting costs no further call.
func (a *access) identify(ctx context.Context) context.Context {
	v, err := a.ask(ctx)
	v.Address = addressFrom(ctx)
	return context.WithValue(ctx, senderKey{}, &sender{Viewer: v, err: err})
}

// senderFrom is nil unless identify was called.
func senderFrom(ctx context.Context) *sender {
	s, _ := ctx.Value(senderKey{}).(*sender)
	return s
}

func (a *access) ask(ctx context.Context) (viewer.Viewer, error) {
	if graphql.GetOperationContext(ctx).Operation.Operation == ast.Mutation {
		return a.sessions.current(ctx, tokenFrom(ctx))
	}
	return a.sessions.recent(ctx, tokenFrom(ctx))
}

// vouch signs the viewer for the subgraphs. A subscription comes back for each event that needs a
// fetch, since it can outlive a signature.
func (a *access) vouch(ctx context.Context) (http.Header, error) {
	var (
		v   viewer.Viewer
		err error
	)
	switch known := senderFrom(ctx); {
	case graphql.GetOperationContext(ctx).Operation.Operation == ast.Subscription:
		v = viewer.From(ctx)
	case known != nil && !known.vouched:
		v, err, known.vouched = known.Viewer, known.err, true
	default:
		v, err = a.ask(ctx)
	}
	if err != nil {
		return nil, err
	}
	v.Address = addressFrom(ctx)
	clientFrom(ctx).describe(&v, graphql.GetOperationContext(ctx).Operation.Operation)
	proof, err := v.Sign(a.key)
	return http.Header{viewer.Header: {proof}}, err
}

// guard starts an operation with run, and watches over its session.
func (a *access) guard(ctx context.Context, run graphql.OperationHandler) (graphql.ResponseHandler, error) {
	switch graphql.GetOperationContext(ctx).Operation.Operation {
	case ast.Mutation:
		return a.guardMutation(ctx, run), nil
	case ast.Subscription:
		return a.guardSubscription(ctx, run)
	default:
		return run(ctx), nil
	}
}

// guardMutation lets the sender's next query see what the mutation did to the session.
func (a *access) guardMutation(ctx context.Context, next graphql.OperationHandler) graphql.ResponseHandler {
	respond := next(ctx)
	return func(ctx context.Context) *graphql.Response {
		defer a.sessions.forget(tokenFrom(ctx))
		return respond(ctx)
	}
}

// staffRecheck is short, because staff are few and are sent what others must not see.
const staffRecheck = time.Second

// guardSubscription runs a subscription as the viewer who opened it, for as long as they keep their
// rights. If it is cancelled with a fault for the cause, that fault is its last message.
func (a *access) guardSubscription(ctx context.Context, next graphql.OperationHandler) (graphql.ResponseHandler, error) {
	opener, err := a.sessions.recent(ctx, tokenFrom(ctx))
	if err != nil {
		return nil, err
	}
	ctx, end := context.WithCancelCause(viewer.With(ctx, opener))
	if !opener.IsGuest() {
		interval := a.recheckInterval
		if opener.IsStaff() {
			interval = min(interval, staffRecheck)
		}
		worker.Repeat(ctx, interval, func() {
			if err := a.recheck(ctx, opener); err != nil {
				end(err)
			}
		})
	}
	respond, ended := next(ctx), false
	return func(context.Context) *graphql.Response {
		if ended {
			return nil
		}
		if response := respond(ctx); response != nil {
			return response
		}
		ended = true
		end(nil)
		if cause, ok := errors.AsType[*fault.Error](context.Cause(ctx)); ok {
			return refusal(cause)
		}
		return nil
	}, nil
}

// recheck gives the reason why a subscription must end, if there is one.
func (a *access) recheck(ctx context.Context, opener viewer.Viewer) error {
	now, err := a.sessions.current(ctx, tokenFrom(ctx))
	if err != nil {
		return err
	}
	if now.User != opener.User || opener.Role.Outranks(now.Role) || (now.Banned && !opener.Banned) {
		return fault.New(fault.SessionEnded, "the session has ended or lost rights; subscribe again")
	}
	return nil
}
