// Package vitess holds the VSchema of each subgraph's keyspace. The command has them built in, to check
// a Vitess cluster before it migrates.
package vitess

import "embed"

//go:embed *.json
var files embed.FS

// VSchema returns a subgraph's VSchema, as JSON.
func VSchema(subgraph string) ([]byte, error) { return files.ReadFile(subgraph + ".json") }
