package engine

import (
	"context"
	"errors"
	"strings"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/gqlerror"

	"madang/internal/fault"
)

// publicExtensions are all that a client may see of a subgraph's extensions.
var publicExtensions = []string{"code", "reason", "field", "limit", "retryAfterSeconds"}

// Present gives an error the form in which it reaches a client. Its cause stays behind.
func Present(err error) *gqlerror.Error {
	known := fault.From(err)
	return &gqlerror.Error{Message: known.Message, Extensions: known.Extensions()}
}

// resultUnsent rewords the refusal of a mutation's result, which must not read as an invitation to send
// the mutation again.
func resultUnsent(refusal error) error {
	reason := fault.ResultLost
	if fault.Is(refusal, fault.QueryTooCostly) {
		reason = fault.ResultTooLarge
	}
	problem, _, _ := strings.Cut(fault.From(refusal).Message, ";")
	return fault.New(reason, "the mutation may have run, but its result cannot be sent: %s", problem)
}

// report presents an error, and logs the cause that the client will not see.
func (e *Engine) report(ctx context.Context, err error) *gqlerror.Error {
	// A caller who has gone away makes everything fail, and that is no news.
	if known := fault.From(err); known.Cause != nil && !errors.Is(ctx.Err(), context.Canceled) {
		e.failures.log(ctx, known, err)
	}
	return Present(err)
}

// Refuse answers a whole operation with an error, and logs its cause.
func (e *Engine) Refuse(ctx context.Context, err error) *graphql.Response {
	return &graphql.Response{Errors: gqlerror.List{e.report(ctx, err)}}
}

// vet keeps what a subgraph meant for the client. An error without a code, or with one of gqlgen's
// own, was not written for a client at all.
func (e *Engine) vet(ctx context.Context, subgraph string, err *gqlerror.Error) *gqlerror.Error {
	if code, _ := err.Extensions["code"].(string); code == "" || strings.HasPrefix(code, "GRAPHQL_") {
		masked := e.report(ctx, errors.New(subgraph+" answered: "+err.Message))
		masked.Path = err.Path
		return masked
	}
	vetted := &gqlerror.Error{Message: err.Message, Path: err.Path, Extensions: map[string]any{}}
	for _, name := range publicExtensions {
		if value, ok := err.Extensions[name]; ok {
			vetted.Extensions[name] = value
		}
	}
	return vetted
}
