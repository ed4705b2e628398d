// Package browser holds what only browsers need: a session cookie that scripts cannot read, and the
// checks that keep other sites' pages from using it.
package browser

import (
	"context"
	"fmt"
	"log/slog"
	"net/http"
	"strings"
	"sync"

	"github.com/rs/cors"

	"madang/contract/viewer"
)

// preflightSeconds is how long a browser may remember that an origin is allowed.
const preflightSeconds = 600

// Guard stands in front of the API.
type Guard struct {
	origins  *http.CrossOriginProtection
	cors     *cors.Cors
	identify func(ctx context.Context, token string) (viewer.Viewer, error)
	log      *slog.Logger
	warned   sync.Once
}

// NewGuard lets the site's own pages use the API, and those of the allowed origins.
func NewGuard(allowed []string, identify func(context.Context, string) (viewer.Viewer, error), log *slog.Logger) (*Guard, error) {
	g := &Guard{origins: http.NewCrossOriginProtection(), identify: identify, log: log}
	listed := map[string]bool{}
	for _, typed := range allowed {
		origin := strings.ToLower(strings.TrimSuffix(strings.TrimSpace(typed), "/"))
		if strings.Contains(origin, "*") || g.origins.AddTrustedOrigin(origin) != nil {
			return nil, fmt.Errorf("%q is not an origin, such as https://app.example.com", typed)
		}
		listed[origin] = true
	}
	g.cors = cors.New(cors.Options{
		// Given an empty list, the library would allow everyone.
		AllowOriginFunc:  func(origin string) bool { return listed[origin] },
		AllowedMethods:   []string{http.MethodGet, http.MethodPost, http.MethodDelete},
		AllowedHeaders:   []string{"Authorization", "Content-Type", "If-None-Match"},
		ExposedHeaders:   []string{"ETag", "Retry-After"},
		AllowCredentials: true,
		MaxAge:           preflightSeconds,
	})
	return g, nil
}

// API answers CORS, and turns the cookie into the Authorization header that next knows.
func (g *Guard) API(next http.Handler) http.Handler {
	return g.cors.Handler(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		rememberOrigin(w, r)
		signedIn, usesCookie := withCookieAsToken(r)
		// CORS does not cover WebSockets, so they are checked even without a cookie.
		if (usesCookie || r.Header.Get("Upgrade") != "") && !g.admit(w, r) {
			return
		}
		next.ServeHTTP(w, signedIn)
	}))
}

// Route is API for plain HTTP. A link on any site may lead to an image or a download, and that site cannot read it.
func (g *Guard) Route(next http.Handler) http.Handler {
	return g.cors.Handler(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		signedIn, usesCookie := withCookieAsToken(r)
		if usesCookie && r.Method != http.MethodGet && r.Method != http.MethodHead && !g.admit(w, r) {
			return
		}
		next.ServeHTTP(w, signedIn)
	}))
}

func withCookieAsToken(r *http.Request) (_ *http.Request, usesCookie bool) {
	cookie, err := r.Cookie(cookieName)
	// A proxy's Basic credentials are no token, and do not stand in the cookie's way.
	if err != nil || Token(r.Header.Get("Authorization")) != "" {
		return r, false
	}
	r = r.Clone(r.Context())
	r.Header.Set("Authorization", "Bearer "+cookie.Value)
	return r, true
}

// Token is the token in an Authorization header. It ignores other schemes than Bearer.
func Token(authorization string) string {
	scheme, token, _ := strings.Cut(authorization, " ")
	if !strings.EqualFold(scheme, "Bearer") {
		return ""
	}
	return strings.TrimSpace(token)
}
