// Package plain is a baseline: one gqlgen server, with no federation, sign-in or store, that returns
// the page from memory.
package plain

import (
	"context"
	"net/http"

	"github.com/99designs/gqlgen/graphql/handler"
	"github.com/99designs/gqlgen/graphql/handler/lru"
	"github.com/99designs/gqlgen/graphql/handler/transport"
	"github.com/vektah/gqlparser/v2/ast"
)

//go:generate go tool -modfile=../../tools/go.mod gqlgen generate --config gqlgen.yml

// Handler serves boards by their slugs. It has the query cache of gqlgen's own template.
func Handler(boards map[string]*Board) http.Handler {
	server := handler.New(NewExecutableSchema(Config{Resolvers: resolver(boards)}))
	server.AddTransport(transport.POST{})
	server.SetQueryCache(lru.New[*ast.QueryDocument](1000))
	return server
}

type resolver map[string]*Board

func (r resolver) Query() QueryResolver { return r }

func (r resolver) Board(_ context.Context, slug string) (*Board, error) { return r[slug], nil }
