// Package api serves the article subgraph over GraphQL.
package api

import (
	"context"

	"github.com/99designs/gqlgen/graphql"

	"madang/ent/articledb"
	"madang/internal/host"
	"madang/subgraphs/article"
)

//go:generate go -C ../../../tools run ./subgraphgen article

// Subgraph is this service's row in the command's table.
func Subgraph() host.Subgraph {
	return host.Subgraph{
		Name:     "article",
		Schema:   article.Schema,
		Database: articledb.Definition,
		Archive:  article.Archive,
		Consumes: article.Consumers.Topics(),
		Start: func(ctx context.Context, h *host.Host) (graphql.ExecutableSchema, error) {
			service, err := article.New(ctx, h)
			return NewExecutableSchema(Config{Resolvers: resolver{service}}), err
		},
	}
}
