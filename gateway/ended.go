package gateway

import (
	"context"
	"maps"
	"sync/atomic"

	"github.com/99designs/gqlgen/graphql"

	"madang/contract/viewer"
)

// sessionWatch remembers that an operation's token turned out to sign nobody in. The operation runs as
// a guest's, and without being told, a front end would go on showing its user as signed in.
type sessionWatch struct{ ended atomic.Bool }

type sessionWatchKey struct{}

// watchSession gives a nil watch for an operation without a token.
func watchSession(ctx context.Context) (context.Context, *sessionWatch) {
	if tokenFrom(ctx) == "" {
		return ctx, nil
	}
	watch := &sessionWatch{}
	return context.WithValue(ctx, sessionWatchKey{}, watch), watch
}

// noteHolder tells the operation's watch who was found to hold its token.
func noteHolder(ctx context.Context, holder viewer.Viewer) {
	if !holder.IsGuest() {
		return
	}
	if watch, ok := ctx.Value(sessionWatchKey{}).(*sessionWatch); ok {
		watch.ended.Store(true)
	}
}

// mark adds extensions.sessionEnded to a copy of the response, which may be a guest's too.
func (w *sessionWatch) mark(response *graphql.Response) *graphql.Response {
	if w == nil || !w.ended.Load() {
		return response
	}
	marked := *response
	marked.Extensions = map[string]any{"sessionEnded": true}
	maps.Copy(marked.Extensions, response.Extensions)
	return &marked
}
