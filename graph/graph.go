// Package graph is what all subgraphs share in GraphQL: scalars, IDs, pages, errors and the server.
package graph

import (
	"context"
	_ "embed" // for the shared schema

	"github.com/99designs/gqlgen/graphql"

	"madang/internal/archive"
	"madang/internal/host"
	"madang/internal/sqldb"
)

//go:embed shared.graphqls
var sharedSchema string

// Subgraph is one service, as the command's table lists it.
type Subgraph struct {
	Name string
	// Schema is the subgraph's own part of the API.
	Schema string
	// Database is nil if the subgraph has none.
	Database *sqldb.Schema
	// Archive is how its database is exported and imported.
	Archive archive.Part
	// Consumes names the topics whose events the broker must keep for it.
	Consumes []string
	Start    func(context.Context, *host.Host) (graphql.ExecutableSchema, error)
}

// SDL is the subgraph's whole schema, as a composer needs it.
func (s Subgraph) SDL() string { return sharedSchema + "\n" + s.Schema }
