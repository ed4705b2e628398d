package graph

import (
	"context"

	"github.com/99designs/gqlgen/graphql"

	"madang/contract/viewer"
	"madang/internal/fault"
)

// restrictAPIToken makes each field of a mutation refuse an API token that may not use it. Every subgraph's
// server does this, so that no resolver can forget it, and it holds behind any router.
func restrictAPIToken(operation *graphql.OperationContext, by viewer.Viewer) {
	if !by.APIToken {
		return
	}
	resolve := operation.ResolverMiddleware
	operation.ResolverMiddleware = func(ctx context.Context, next graphql.Resolver) (any, error) {
		switch field := graphql.GetFieldContext(ctx); {
		case field.Object != "Mutation":
		case by.ReadOnly:
			return nil, fault.New(fault.ReadOnly, "this API token may only read")
		case field.Field.Definition.Directives.ForName("hashesPassword") != nil:
			return nil, by.MayManageAccount()
		}
		return resolve(ctx, next)
	}
}
