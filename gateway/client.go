package gateway

import (
	"context"
	"net/http"
	"strings"

	"github.com/vektah/gqlparser/v2/ast"

	"madang/contract/viewer"
)

const (
	maxLanguages      = 4
	maxLanguagesBytes = 64
	maxUserAgentBytes = 256
)

// client is what a request's headers say of the program that sent it. It is cut short, since a socket
// holds it for life.
type client struct{ languages, userAgent string }

func readClient(r *http.Request) client {
	// A list that is cut inside an item would not parse.
	languages := strings.SplitN(r.Header.Get("Accept-Language"), ",", maxLanguages+1)
	return client{
		languages: clip(strings.Join(languages[:min(len(languages), maxLanguages)], ","), maxLanguagesBytes),
		userAgent: clip(r.UserAgent(), maxUserAgentBytes),
	}
}

func clip(header string, bytes int) string { return strings.Clone(header[:min(len(header), bytes)]) }

// describe adds no more to a viewer than is of use. Guests share the answers to their queries, so those
// must not depend on a header.
func (c client) describe(v *viewer.Viewer, kind ast.Operation) {
	if kind == ast.Mutation {
		v.Languages, v.UserAgent = c.languages, c.userAgent
	} else if kind == ast.Query && !v.IsGuest() {
		v.Languages = c.languages
	}
}

type clientKey struct{}

func withClient(ctx context.Context, c client) context.Context {
	return context.WithValue(ctx, clientKey{}, c)
}

func clientFrom(ctx context.Context) client {
	c, _ := ctx.Value(clientKey{}).(client)
	return c
}
