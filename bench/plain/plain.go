// Package plain is a baseline: one gqlgen server, with no federation, sign-in or store, that returns
// pages from memory.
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

// Content is all that the server knows.
type Content struct {
	// Boards is by slug, and Articles by ID.
	Boards   map[string]*Board
	Articles map[string]*Article
}

// Handler has the query cache of gqlgen's own template.
func Handler(content Content) http.Handler {
	server := handler.New(NewExecutableSchema(Config{Resolvers: resolver(content)}))
	server.AddTransport(transport.POST{})
	server.SetQueryCache(lru.New[*ast.QueryDocument](1000))
	return server
}

type resolver Content

func (r resolver) Query() QueryResolver { return r }

func (r resolver) Board(_ context.Context, slug string) (*Board, error) { return r.Boards[slug], nil }

func (r resolver) Article(_ context.Context, id string) (*Article, error) { return r.Articles[id], nil }
