package gateway

import (
	"context"
	"sync"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/gqlerror"
	"github.com/vektah/gqlparser/v2/validator"

	"madang/gateway/engine"
	"madang/internal/budget"
	"madang/internal/fault"
	"madang/internal/panics"
)

const (
	// requestCopies is how often a request's bytes are copied on their way to being variables.
	requestCopies = 3
	// tokenBytes is about what a token or a variable's value takes once it is parsed.
	tokenBytes = 256
	// maxSubscriptionBytes is far below the limit on a body, because a subscription holds its text and
	// variables for as long as it is open.
	maxSubscriptionBytes = 32 << 10
)

// operation is a request that is ready to run, or to say why it is refused.
type operation struct {
	kind   ast.Operation
	parsed *graphql.OperationContext
	engine.Measure
	// size is that of the request, and weight is the memory that its parsed form takes.
	size, weight int

	refusal *graphql.Response
	// isInvalid tells a refusal of the request itself from one that may pass.
	isInvalid bool

	// account is the context that holds its memory.
	account context.Context
	leave   func()
}

// release gives back the operation's turn and its memory. Running it does so too, and twice does no harm.
func (op operation) release() {
	if op.leave != nil {
		op.leave()
	}
}

// admit waits for a turn, and then does all that needs no subgraph. Until then a request is only its
// bytes, so a queue holds little. The caller must run or release the operation without waiting for a client.
func (x *executor) admit(ctx context.Context, request *params) operation {
	op := x.admitTo(ctx, x.running, request)
	if op.refusal == nil && op.HashesPassword {
		// Hashing takes a core for a long while, so it waits in a lane of its own and keeps no reader out.
		op.release()
		op = x.admitTo(ctx, x.hashing, request)
	}
	if op.refusal != nil || op.kind == ast.Subscription {
		op.release()
	}
	if op.isInvalid && op.refusal.Errors[0].Extensions["code"] != string(fault.PersistedQueryNotFound) {
		if err := x.rates.admitInvalid(ctx, request.size); err != nil {
			return operation{refusal: refusal(err)}
		}
	}
	return op
}

func (x *executor) admitTo(ctx context.Context, lane *admission, request *params) operation {
	if err := lane.enter(ctx); err != nil {
		return operation{refusal: refusal(err)}
	}
	ctx, closeAccount := x.memory.Open(ctx)
	leaveLane := sync.OnceFunc(lane.leave)
	budget.OnLarge(ctx, leaveLane)
	op, err := panics.CatchResult(func() (operation, error) { return x.prepare(ctx, request), nil })
	if err != nil {
		op.refusal = x.engine.Refuse(ctx, err)
	}
	op.account = ctx
	op.leave = func() {
		closeAccount()
		leaveLane()
	}
	return op
}

func (x *executor) prepare(ctx context.Context, request *params) operation {
	op := operation{size: request.size}
	errs := x.parse(ctx, request, &op)
	if errs == nil {
		return op
	}
	response := invalid(errs)
	code := response.Errors[0].Extensions["code"]
	return operation{refusal: response, isInvalid: code != string(fault.Unavailable) && code != string(fault.RateLimited)}
}

func (x *executor) parse(ctx context.Context, request *params, op *operation) gqlerror.List {
	if err := budget.Spend(ctx, requestCopies*request.size); err != nil {
		return asList(err)
	}
	text, isNew, err := x.persisted.resolve(request)
	if err != nil {
		return asList(err)
	}
	document, errs := x.loadDocument(ctx, text)
	if errs != nil {
		return errs
	}
	chosen := document.Operations.ForName(request.OperationName)
	if chosen == nil {
		return asList(fault.New(fault.InvalidRequest, "operation %.100s not found", request.OperationName))
	}
	variables, values, err := readVariables(request.Variables, chosen.VariableDefinitions, x.limits.MaxTokens)
	if err != nil {
		return asList(err)
	}
	if err := budget.Spend(ctx, values*tokenBytes); err != nil {
		return asList(err)
	}
	if variables, err = validator.VariableValues(x.engine.Schema(), chosen, variables); err != nil {
		return asList(err)
	}
	op.parsed = &graphql.OperationContext{Doc: document.QueryDocument, Operation: chosen, Variables: variables}
	if op.Measure, err = x.engine.Measure(ctx, op.parsed); err != nil {
		return asList(err)
	}
	op.kind = chosen.Operation
	op.weight = document.weight + (values+op.Fields)*tokenBytes + requestCopies*op.ArgumentBytes
	// A variable is held once for each time that it is used.
	if op.kind == ast.Subscription && len(text)+max(len(request.Variables), op.ArgumentBytes) > maxSubscriptionBytes {
		return asList(fault.OverLimit(fault.RequestTooLarge, "a subscription's text and variables are over %d bytes", maxSubscriptionBytes))
	}
	if isNew {
		x.persisted.add(text)
	}
	return nil
}

// loadDocument parses no new text for an address that has used up its invalid requests.
func (x *executor) loadDocument(ctx context.Context, text string) (document, gqlerror.List) {
	if known, ok := x.documents.valid.Get(text); ok {
		return known, asList(budget.Spend(ctx, known.weight))
	}
	if err := x.rates.checkInvalid(ctx); err != nil {
		return document{}, asList(err)
	}
	return x.documents.parse(ctx, text)
}
