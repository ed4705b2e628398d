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
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/gqlerror"

	"madang/contract/viewer"
	"madang/internal/budget"
	"madang/internal/fault"
	"madang/internal/lru"
	"madang/internal/rpc/signing"
	"madang/internal/telemetry"
)

const (
	cachedQueryBytes = 4 << 20
	// parsedGrowth is about how much larger a query is once it is parsed.
	parsedGrowth     = 40
	maxRequestBytes  = 8 << 20
	operationTimeout = 10 * time.Second
)

// NewServer serves a subgraph's schema to callers who bring a signed viewer. The budget is that of its
// subscriptions' messages.
func NewServer(schema graphql.ExecutableSchema, key signing.Key, messages *budget.Budget, log *slog.Logger) http.Handler {
	server := handler.New(schema)
	server.AddTransport(transport{messages, log})
	server.SetQueryCache(queryCache{lru.New[string, *ast.QueryDocument](cachedQueryBytes)})
	server.Use(extension.Introspection{}) // Other routers read the schema from _service, which needs it.
	server.AroundOperations(func(ctx context.Context, next graphql.OperationHandler) graphql.ResponseHandler {
		operation := graphql.GetOperationContext(ctx)
		if operation.Operation.Operation == ast.Subscription {
			return reportErrors(ctx, next, log)
		}
		restrictAPIToken(operation, viewer.From(ctx))
		return withTimeout(ctx, next)
	})
	server.SetErrorPresenter(func(ctx context.Context, err error) *gqlerror.Error { return present(ctx, err, log) })
	server.SetRecoverFunc(func(_ context.Context, cause any) error {
		return fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
	})
	return viewer.Require(key, http.MaxBytesHandler(server, maxRequestBytes))
}

type queryCache struct {
	documents *lru.Cache[string, *ast.QueryDocument]
}

func (c queryCache) Get(_ context.Context, query string) (*ast.QueryDocument, bool) {
	return c.documents.Get(query)
}

func (c queryCache) Add(_ context.Context, query string, document *ast.QueryDocument) {
	c.documents.Add(query, document, parsedGrowth*len(query))
}

func withTimeout(ctx context.Context, next graphql.OperationHandler) graphql.ResponseHandler {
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
	return &gqlerror.Error{Message: known.Message, Path: path, Extensions: known.Extensions()}
}
