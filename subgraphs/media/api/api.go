// Package api serves the media subgraph over GraphQL, and its two routes in plain HTTP.
package api

import (
	"context"

	"github.com/99designs/gqlgen/graphql"

	"madang/contract/upload"
	"madang/ent/mediadb"
	"madang/internal/host"
	"madang/subgraphs/media"
)

//go:generate go -C ../../../tools run ./subgraphgen media

const (
	uploadRoute   = "POST /uploads"
	downloadRoute = "GET " + upload.Prefix
)

// Subgraph is this service's row in the command's table.
func Subgraph(settings media.Settings) host.Subgraph {
	return host.Subgraph{
		Name:     "media",
		Schema:   media.Schema,
		Database: mediadb.Definition,
		Archive:  media.Archive(settings),
		Consumes: media.Consumers.Topics(),
		Routes:   []host.Route{{Pattern: uploadRoute, Rate: "uploads"}, {Pattern: downloadRoute}},
		Start: func(ctx context.Context, h *host.Host) (graphql.ExecutableSchema, error) {
			service, err := media.New(ctx, h, settings)
			handlers := routes{service, h.Log}
			h.Routes.HandleFunc(uploadRoute, handlers.upload)
			h.Routes.HandleFunc(downloadRoute, handlers.download)
			return NewExecutableSchema(Config{Resolvers: resolver{service}}), err
		},
	}
}
