// Package api serves the notification subgraph over GraphQL.
package api

import (
	"context"

	"github.com/99designs/gqlgen/graphql"

	"madang/ent/notificationdb"
	"madang/internal/host"
	"madang/subgraphs/notification"
)

//go:generate go -C ../../../tools run ./subgraphgen notification

// Subgraph is this service's row in the command's table.
func Subgraph(settings notification.Settings) host.Subgraph {
	return host.Subgraph{
		Name:     "notification",
		Schema:   notification.Schema,
		Database: notificationdb.Definition,
		Archive:  notification.Archive,
		Consumes: notification.Consumers.Topics(),
		Routes:   notification.Routes,
		Start: func(ctx context.Context, h *host.Host) (graphql.ExecutableSchema, error) {
			service, err := notification.New(ctx, h, settings)
			return NewExecutableSchema(Config{Resolvers: resolver{service}}), err
		},
	}
}
