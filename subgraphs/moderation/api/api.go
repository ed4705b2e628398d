// Package api serves the moderation subgraph over GraphQL.
package api

import (
	"context"

	"github.com/99designs/gqlgen/graphql"

	"madang/ent/moderationdb"
	"madang/internal/host"
	"madang/subgraphs/moderation"
)

//go:generate go -C ../../../tools run ./subgraphgen moderation

// Subgraph is this service's row in the command's table.
func Subgraph(settings moderation.Settings) host.Subgraph {
	return host.Subgraph{
		Name:     "moderation",
		Schema:   moderation.Schema,
		Database: moderationdb.Definition,
		Archive:  moderation.Archive,
		Consumes: moderation.Consumers.Topics(),
		Start: func(_ context.Context, h *host.Host) (graphql.ExecutableSchema, error) {
			return NewExecutableSchema(Config{Resolvers: resolver{moderation.New(h, settings)}}), nil
		},
	}
}
