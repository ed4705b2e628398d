// Package api serves the search subgraph over GraphQL.
package api

import (
	"context"

	"github.com/99designs/gqlgen/graphql"

	"madang/internal/host"
	"madang/subgraphs/search"
)

//go:generate go -C ../../../tools run ./subgraphgen search

// Subgraph is this service's row in the command's table.
func Subgraph(settings search.Settings) host.Subgraph {
	return host.Subgraph{
		Name:     "search",
		Schema:   search.Schema,
		Consumes: search.Consumers.Topics(),
		Start: func(_ context.Context, h *host.Host) (graphql.ExecutableSchema, error) {
			return NewExecutableSchema(Config{Resolvers: resolver{search.New(h, settings)}}), nil
		},
	}
}
