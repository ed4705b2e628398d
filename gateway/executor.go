package gateway

import (
	"context"
	"fmt"
	"log/slog"
	"time"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/ast"

	"madang/gateway/compose"
	"madang/gateway/engine"
	"madang/internal/budget"
	"madang/internal/panics"
)

// executor is the one way from any transport to the engine, so no limit can be passed by choosing another.
type executor struct {
	limits    Limits
	persisted *persistedQueries
	documents *documents
	rates     *rates
	access    *access
	engine    *engine.Engine
	// Operations that hash a password, and subscriptions that are starting, have lanes of their own, so
	// that a crowd of them takes no reader's place.
	running, hashing, opening *admission
	subscriptions             *occupancy
	memory                    *budget.Budget
	log                       *slog.Logger
	slow                      time.Duration
}

func newExecutor(config Config, unsent *budget.Buffers) (*executor, error) {
	super, err := compose.Compose(config.Subgraphs)
	if err != nil {
		return nil, fmt.Errorf("compose the subgraphs: %w", err)
	}
	sessions, err := newSessions(config.Identify)
	if err != nil {
		return nil, err
	}
	x := &executor{
		limits: config.Limits, log: config.Log, slow: config.Slow,
		running: runningLane(config.Limits), hashing: hashingLane(config.Limits), opening: openingLane(config.Limits),
		subscriptions: subscriptionOccupancy(config.Limits), memory: budget.ForOperations(config.Limits.MaxLargeOperations, unsent),
		persisted: newPersistedQueries(), documents: newDocuments(super.Schema, config.Limits),
		access: &access{sessions: sessions, key: config.Key, recheckInterval: config.RecheckInterval},
	}
	x.rates, err = newRates(config, super)
	if err != nil {
		return nil, err
	}
	x.engine, err = engine.New(engine.Config{
		Supergraph: super, Transport: config.Transport, Vouch: x.access.vouch, Admit: x.rates.admitMutation, Bill: x.rates.billMessage,
		Limits: config.Limits.ofEngine(), Log: config.Log, Now: config.Now, FetchTimeout: config.FetchTimeout,
		Messages: budget.ForMessages(config.Limits.MaxLargeOperations, unsent),
	})
	return x, err
}

// responses returns what gives an operation's next response, and nil after the last.
func (x *executor) responses(ctx context.Context, op operation) func() *graphql.Response {
	ctx, session := watchSession(graphql.WithOperationContext(ctx, op.parsed))
	var respond graphql.ResponseHandler
	return func() *graphql.Response {
		response, err := panics.CatchResult(func() (*graphql.Response, error) {
			if respond == nil {
				respond = x.start(ctx, op)
			}
			return respond(ctx), nil
		})
		if err != nil {
			response, respond = x.engine.Refuse(ctx, err), graphql.OneShot(nil)
		}
		if response == nil || response == engine.Idle {
			return response
		}
		return session.mark(response)
	}
}

func (x *executor) start(ctx context.Context, op operation) graphql.ResponseHandler {
	if op.kind == ast.Subscription {
		if err := x.opening.enter(ctx); err != nil {
			return graphql.OneShot(refusal(err))
		}
		defer x.opening.leave()
	}
	if x.rates.on {
		ctx = x.access.identify(ctx)
		if err := x.rates.admitCost(ctx, op); err != nil {
			return graphql.OneShot(x.engine.Refuse(ctx, err))
		}
	}
	respond, err := x.access.guard(ctx, x.engine.Exec)
	if err != nil {
		return graphql.OneShot(x.engine.Refuse(ctx, err))
	}
	if op.kind == ast.Subscription {
		// The engine has taken what it needs, and the rest would stay as long as the subscription.
		*op.parsed = graphql.OperationContext{Operation: op.parsed.Operation}
		return respond
	}
	if !x.rates.on {
		return respond
	}
	return func(asked context.Context) *graphql.Response {
		defer x.rates.billMemory(ctx)
		return respond(asked)
	}
}
