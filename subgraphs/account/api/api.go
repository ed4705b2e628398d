// Package api serves the account subgraph over GraphQL.
package api

import (
	"context"

	"github.com/99designs/gqlgen/graphql"

	"madang/ent/accountdb"
	"madang/internal/host"
	"madang/subgraphs/account"
)

//go:generate go -C ../../../tools run ./subgraphgen account

// Subgraph is this service's row in the command's table.
func Subgraph(settings account.Settings) host.Subgraph {
	return host.Subgraph{
		Name:     "account",
		Schema:   account.Schema,
		Database: accountdb.Definition,
		Archive:  account.Archive,
		Consumes: account.Consumers.Topics(),
		Routes:   []host.Route{account.ExportRoute},
		Start: func(ctx context.Context, h *host.Host) (graphql.ExecutableSchema, error) {
			service, err := account.New(ctx, h, settings)
			return NewExecutableSchema(Config{Resolvers: root{resolver{service}}}), err
		},
	}
}
