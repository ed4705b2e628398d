package graph

import (
	"context"
	"log/slog"
	"net/http"
	"strconv"
	"strings"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/gqlerror"

	"madang/graph/direct"
	"madang/graph/wire"
	"madang/internal/budget"
	"madang/internal/fault"
	"madang/internal/jsontree"
)

// transport answers a POST with JSON, or with server-sent events. gqlgen's own transports copy each
// response several times, outside any budget.
type transport struct {
	messages *budget.Budget
	log      *slog.Logger
}

func (transport) Supports(r *http.Request) bool { return r.Method == http.MethodPost }

func (t transport) Do(w http.ResponseWriter, r *http.Request, executor graphql.GraphExecutor) {
	ctx, status := r.Context(), http.StatusOK
	var respond graphql.ResponseHandler
	if operation, errs := readOperation(r, executor); errs != nil {
		status = http.StatusUnprocessableEntity
		respond = graphql.OneShot(executor.DispatchError(graphql.WithOperationContext(ctx, operation), errs))
	} else {
		respond, ctx = executor.DispatchOperation(ctx, operation)
	}
	if strings.Contains(r.Header.Get("Accept"), "text/event-stream") {
		t.stream(ctx, w, respond)
		return
	}
	response, buffer := withinBudget(ctx, respond), wire.NewBuffer()
	defer buffer.Release()
	body := buffer.Frame(response)
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Content-Length", strconv.Itoa(len(body)))
	w.WriteHeader(status)
	_, _ = w.Write(body) // It fails only if the caller has gone.
}

func readOperation(r *http.Request, executor graphql.GraphExecutor) (*graphql.OperationContext, gqlerror.List) {
	params, ok := readParams(r)
	if !ok {
		malformed := fault.New(fault.InvalidRequest, "the body must be a GraphQL request in JSON, of %d bytes at most", maxRequestBytes)
		return &graphql.OperationContext{}, gqlerror.List{clientError(fault.From(malformed), nil)}
	}
	return executor.CreateOperationContext(r.Context(), params)
}

func readParams(r *http.Request) (_ *graphql.RawParams, ok bool) {
	buffer := wire.NewBuffer()
	defer buffer.Release()
	if _, err := buffer.ReadFrom(r.Body); err != nil {
		return nil, false
	}
	decoded, err := jsontree.Decode(buffer.String(), direct.ReadBatch)
	request, isObject := decoded.(map[string]any)
	query, hasQuery := optional[string](request["query"])
	name, hasName := optional[string](request["operationName"])
	variables, hasVariables := optional[map[string]any](request["variables"])
	// The query is cloned because it is cached, and would keep the whole body alive.
	params := &graphql.RawParams{Query: strings.Clone(query), OperationName: name, Variables: variables}
	return params, err == nil && isObject && hasQuery && hasName && hasVariables
}

// optional accepts a value of its type, or none.
func optional[T any](value any) (_ T, ok bool) {
	typed, ok := value.(T)
	return typed, ok || value == nil
}

// withinBudget answers with one error if the operation ran out of memory, since every field that
// came later has failed for that same reason.
func withinBudget(ctx context.Context, respond graphql.ResponseHandler) *graphql.Response {
	response := respond(ctx)
	if err := budget.Err(ctx); err != nil {
		return &graphql.Response{Errors: gqlerror.List{clientError(fault.From(err), nil)}}
	}
	return response
}
