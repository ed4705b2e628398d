package host

import (
	"context"

	"github.com/99designs/gqlgen/graphql"

	"madang/internal/admin/archive"
	"madang/internal/store/sqldb"
)

// Subgraph is one service, as the command's table lists it.
type Subgraph struct {
	Name string
	// Schema is the subgraph's own part of the API.
	Schema string
	// Database is nil if the subgraph has none.
	Database *sqldb.Schema
	// IsDerived means that a rebuild can make all that its database holds again, from the other subgraphs.
	IsDerived bool
	// WritesToCacheFirst means that what it keeps in the cache is no copy, and so stays when a database goes back.
	WritesToCacheFirst bool
	// External is nil unless a flag can give it a store of its own.
	External *ExternalStore
	// Archive is how its database is exported and imported.
	Archive archive.Part
	// Consumes names the topics whose events the broker must keep for it.
	Consumes []string
	// Routes is what it answers beside GraphQL.
	Routes []Route
	Start  func(context.Context, *Host) (graphql.ExecutableSchema, error)
}
