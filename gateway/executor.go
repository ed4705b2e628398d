package gateway

import (
	"context"
	"encoding/json"
	"fmt"
	"iter"
	"log/slog"
	"runtime/debug"
	"time"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/gqlerror"
	"github.com/vektah/gqlparser/v2/validator"

	"madang/gateway/compose"
	"madang/gateway/engine"
	"madang/internal/fault"
)

// executor is the one way from any transport to the engine, so no limit can be passed by choosing another.
type executor struct {
	limits    Limits
	persisted *persistedQueries
	documents *documents
	rates     *rates
	access    *access
	engine    *engine.Engine
	admission *admission
	log       *slog.Logger
	slow      time.Duration
}

func newExecutor(config Config) (*executor, error) {
	super, err := compose.Compose(config.Subgraphs)
	if err != nil {
		return nil, fmt.Errorf("compose the subgraphs: %w", err)
	}
	sessions, err := newSessions(config.Identify)
	if err != nil {
		return nil, err
	}
	x := &executor{
		limits: config.Limits, log: config.Log, slow: config.Slow, admission: newAdmission(config.Limits.MaxRunning),
		access: &access{sessions: sessions, key: config.Key, recheckInterval: config.RecheckInterval},
	}
	if x.persisted, err = newPersistedQueries(); err != nil {
		return nil, err
	}
	if x.documents, err = newDocuments(super.Schema, config.Limits); err != nil {
		return nil, err
	}
	if x.rates, err = newRates(config); err != nil {
		return nil, err
	}
	x.engine, err = engine.New(engine.Config{
		Supergraph: super, Transport: config.Transport, Vouch: x.access.vouch, Admit: x.rates.admitMutation,
		Limits: config.Limits.ofEngine(), Log: config.Log, Now: config.Now, FetchTimeout: config.FetchTimeout,
	})
	return x, err
}

// operation is a request that is ready to run, or to say why it is refused.
type operation struct {
	kind    ast.Operation
	parsed  *graphql.OperationContext
	cost    int
	refusal *graphql.Response
}

// prepare does all that needs neither a subgraph nor Redis.
func (x *executor) prepare(ctx context.Context, request *params) (op operation) {
	defer func() {
		if cause := recover(); cause != nil {
			op = operation{refusal: x.panicked(ctx, cause)}
		}
	}()
	text, isNew, err := x.persisted.resolve(request)
	if err != nil {
		return operation{refusal: refusal(err)}
	}
	parsed, errs := x.parse(text, request)
	if errs != nil {
		return operation{refusal: invalid(errs)}
	}
	if err := checkHeld(text, parsed); err != nil {
		return operation{refusal: refusal(err)}
	}
	cost, err := x.engine.Cost(parsed)
	if err != nil {
		return operation{refusal: x.engine.Refuse(ctx, err)}
	}
	if isNew {
		x.persisted.add(text)
	}
	return operation{kind: parsed.Operation.Operation, parsed: parsed, cost: cost}
}

// maxSubscriptionBytes is far below the limit on a body, because a subscription holds its text and
// variables for as long as it is open, and one address may open very many.
const maxSubscriptionBytes = 32 << 10

func checkHeld(text string, parsed *graphql.OperationContext) error {
	if parsed.Operation.Operation != ast.Subscription {
		return nil
	}
	variables, err := json.Marshal(parsed.Variables)
	if len(text)+len(variables) > maxSubscriptionBytes {
		return fault.New(fault.QueryTooCostly, "a subscription's text and variables are over %d bytes", maxSubscriptionBytes)
	}
	return err
}

func (x *executor) parse(text string, request *params) (*graphql.OperationContext, gqlerror.List) {
	document, errs := x.documents.load(text)
	if errs != nil {
		return nil, errs
	}
	chosen := document.Operations.ForName(request.OperationName)
	if chosen == nil {
		return nil, asList(fault.New(fault.BadUserInput, "operation %.100s not found", request.OperationName))
	}
	variables, err := validator.VariableValues(x.engine.Schema(), chosen, request.Variables)
	if err != nil {
		return nil, asList(err)
	}
	return &graphql.OperationContext{Doc: document, Operation: chosen, Variables: variables}, nil
}

func (x *executor) responses(ctx context.Context, op operation) iter.Seq[*graphql.Response] {
	return func(yield func(*graphql.Response) bool) {
		ctx := graphql.WithOperationContext(ctx, op.parsed)
		var respond graphql.ResponseHandler
		next := func() (response *graphql.Response) {
			defer func() {
				if cause := recover(); cause != nil {
					response, respond = x.panicked(ctx, cause), graphql.OneShot(nil)
				}
			}()
			if respond == nil {
				respond = x.start(ctx, op)
			}
			return respond(ctx)
		}
		for response := next(); response != nil; response = next() {
			if !yield(response) {
				return
			}
		}
	}
}

func (x *executor) start(ctx context.Context, op operation) graphql.ResponseHandler {
	if x.rates.on {
		ctx = x.access.identify(ctx)
		if err := x.rates.admitCost(ctx, op.cost); err != nil {
			return graphql.OneShot(x.engine.Refuse(ctx, err))
		}
	}
	respond, err := x.access.guard(ctx, x.engine.Exec)
	if err != nil {
		return graphql.OneShot(x.engine.Refuse(ctx, err))
	}
	return respond
}

func (x *executor) panicked(ctx context.Context, cause any) *graphql.Response {
	x.log.ErrorContext(ctx, "the gateway panicked", "panic", cause, "stack", string(debug.Stack()))
	return refusal(fmt.Errorf("panic: %v", cause))
}
