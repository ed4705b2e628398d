package graph

import (
	"context"
	"fmt"
	"log/slog"
	"net/http"
	"runtime/debug"
	"time"

	"github.com/99designs/gqlgen/graphql"
	"github.com/99designs/gqlgen/graphql/handler"
	"github.com/99designs/gqlgen/graphql/handler/extension"
	"github.com/99designs/gqlgen/graphql/handler/lru"
	"github.com/99designs/gqlgen/graphql/handler/transport"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/gqlerror"

	"madang/graph/viewer"
	"madang/internal/fault"
	"madang/internal/signing"
	"madang/internal/telemetry"
)

const (
	cachedQueries    = 1000
	maxRequestBytes  = 8 << 20
	operationTimeout = 10 * time.Second
)

// NewServer serves a subgraph's schema to callers who bring a signed viewer.
func NewServer(schema graphql.ExecutableSchema, key signing.Key, log *slog.Logger) http.Handler {
	server := handler.New(schema)
	server.AddTransport(transport.SSE{}) // Before POST, which would also accept its requests.
	server.AddTransport(transport.POST{})
	server.SetQueryCache(lru.New[*ast.QueryDocument](cachedQueries))
	server.Use(extension.Introspection{}) // Other routers read the schema from _service, which needs it.
	server.AroundOperations(boundOperation)
	server.SetErrorPresenter(func(ctx context.Context, err error) *gqlerror.Error { return present(ctx, err, log) })
	server.SetRecoverFunc(func(_ context.Context, cause any) error {
		return fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
	})
	return viewer.Require(key, http.MaxBytesHandler(server, maxRequestBytes))
}

func boundOperation(ctx context.Context, next graphql.OperationHandler) graphql.ResponseHandler {
	if graphql.GetOperationContext(ctx).Operation.Operation == ast.Subscription {
		return reportErrors(ctx, next)
	}
	respond := next(ctx)
	return func(ctx context.Context) *graphql.Response {
		ctx, cancel := context.WithTimeout(ctx, operationTimeout)
		defer cancel()
		return respond(ctx)
	}
}

// present gives every error a code, and keeps internal text for the log.
func present(ctx context.Context, err error, log *slog.Logger) *gqlerror.Error {
	located := graphql.DefaultErrorPresenter(ctx, err)
	if located.Extensions["code"] != nil {
		return located // The request did not parse or validate.
	}
	known := fault.From(err)
	telemetry.Failed(ctx, known.Code)
	switch known.Code {
	case fault.Internal:
		log.ErrorContext(ctx, "operation failed", "path", located.Path.String(), "error", err)
	case fault.Unavailable:
		log.DebugContext(ctx, "operation met an outage", "path", located.Path.String(), "error", err)
	}
	return clientError(known, located.Path)
}

func clientError(known *fault.Error, path ast.Path) *gqlerror.Error {
	extensions := map[string]any{"code": known.Code}
	if known.Field != "" {
		extensions["field"] = known.Field
	}
	return &gqlerror.Error{Message: known.Message, Path: path, Extensions: extensions}
}
