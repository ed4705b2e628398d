// Package api serves the read subgraph over GraphQL.
package api

import (
	"context"

	"github.com/99designs/gqlgen/graphql"

	"madang/graph"
	"madang/internal/host"
	"madang/subgraphs/read"
)

//go:generate go -C ../../../tools run ./subgraphgen read

// Subgraph is this service's row in the command's table.
func Subgraph() graph.Subgraph {
	return graph.Subgraph{
		Name:     "read",
		Schema:   read.Schema,
		Consumes: read.Consumes,
		Start: func(_ context.Context, h *host.Host) (graphql.ExecutableSchema, error) {
			return NewExecutableSchema(Config{Resolvers: resolver{read.New(h)}}), nil
		},
	}
}
