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
var publicExtensions = []string{"code", "field", "retryAfterSeconds"}

// Present gives an error the form in which it reaches a client. Its cause stays behind.
func Present(err error) *gqlerror.Error {
	known := fault.From(err)
	extensions := map[string]any{"code": string(known.Code)}
	if known.Field != "" {
		extensions["field"] = known.Field
	}
	if known.RetryAfterSeconds > 0 {
		extensions["retryAfterSeconds"] = known.RetryAfterSeconds
	}
	return &gqlerror.Error{Message: known.Message, Extensions: extensions}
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
