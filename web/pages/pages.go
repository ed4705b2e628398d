// Package pages serves what crawlers, link previews and feed readers need: whole pages, feeds and sitemaps.
//
// It asks the public API, as a guest. So it can show nothing that a guest could not query, and a client pays for
// a page as for that query. A page has the app's own markup and styles, and the app takes its place once it has
// read the same things (app/shell/served.ts).
package pages

import (
	"cmp"
	"context"
	"log/slog"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sync/semaphore"

	"madang/gateway/browser"
	"madang/gateway/compress"
	"madang/internal/fault"
)

const (
	// These bound the memory of the responses that are being made. Of those, only a few may be from a long answer.
	madeAtOnce, longAtOnce = 32, 2
	longAnswer             = 1 << 20
	turnTimeout            = 2 * time.Second
)

var (
	errNotFound = fault.New(fault.Gone, "there is no such page")
	errBusy     = fault.Busy("", "too many pages are being made", turnTimeout)
)

// parameters is all that a response may depend on in an address's query.
var parameters = []string{"page", "order", "board", "part"}

// Config is what the pages need.
type Config struct {
	// API answers /graphql, and App serves the app with nothing in it.
	API, App http.Handler
	// Share puts the guests' cache in front of a handler.
	Share func(http.Handler) http.Handler
	// PublicURL is optional. Without it, an address that must be absolute names the request's own host.
	PublicURL string
	Log       *slog.Logger
}

type server struct {
	Config
	turns, longTurns *semaphore.Weighted
}

// Mount adds the routes, and gives the app whatever has none.
func Mount(routes *http.ServeMux, config Config) {
	s := &server{Config: config, turns: semaphore.NewWeighted(madeAtOnce), longTurns: semaphore.NewWeighted(longAtOnce)}
	for pattern, read := range map[string]func(*visit) (*page, error){
		"/{$}": frontPage, "/latest": frontPage, "/active": frontPage, "/b/{slug}": boardPage, "/a/{id}": articlePage, "/c/{id}": permalink,
		"/u/{handle}": profilePage, "/u/{handle}/comments": profilePage, "/u/{handle}/followers": profilePage, "/u/{handle}/following": profilePage,
		"/rules": policyPage, "/privacy": policyPage,
	} {
		routes.Handle("GET "+pattern, s.unlessMoved(s.forGuests(s.serve(asHTML(read)))))
	}
	routes.Handle("/", s.unlessMoved(s.App))
	for pattern, write := range map[string]func(*visit) (document, error){
		"/feed.xml": siteFeed, "/b/{slug}/feed.xml": boardFeed, "/u/{handle}/feed.xml": userFeed,
		"/sitemap.xml": sitemap, "/robots.txt": robots, "/manifest.webmanifest": manifest,
	} {
		routes.Handle("GET "+pattern, s.serve(write))
	}
}

// forGuests gives a member the empty app. A guest's page would flash before theirs, with the posts that they have blocked.
func (s *server) forGuests(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if browser.HasSession(r) {
			w.Header().Set("Vary", "Cookie")
			s.App.ServeHTTP(w, r)
			return
		}
		next.ServeHTTP(w, r)
	})
}

// document is a response. One that comes with an error is sent all the same, under that error's status.
type document struct {
	header http.Header
	body   []byte
}

func documentOf(contentType string, body []byte) document {
	return document{header: http.Header{"Content-Type": {contentType + "; charset=utf-8"}}, body: body}
}

func (s *server) serve(write func(*visit) (document, error)) http.Handler {
	shared := s.Share(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		v := &visit{server: s, request: r, origin: s.originOf(r)}
		defer v.end()
		v.turnErr = s.takeTurn(r.Context())
		made, err := write(v)
		s.send(w, r, made, err)
	}))
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		// The answer is the same whoever asks, and whatever they prefer. net/http drops the body for a HEAD.
		asGuest := *r
		asGuest.Method, asGuest.Body, asGuest.Header = http.MethodGet, http.NoBody, http.Header{}
		asGuest.URL = withKnownParameters(*r.URL)
		for _, name := range []string{"Accept-Encoding", "If-None-Match", "X-Forwarded-For", "X-Forwarded-Proto"} {
			asGuest.Header[name] = r.Header[name]
		}
		shared.ServeHTTP(w, &asGuest)
	})
}

// withKnownParameters lets those who follow one link share its page, though each has a tracker's own parameter.
func withKnownParameters(address url.URL) *url.URL {
	query := address.Query()
	maps.DeleteFunc(query, func(name string, _ []string) bool { return !slices.Contains(parameters, name) })
	address.RawQuery = query.Encode()
	return &address
}

func (s *server) takeTurn(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, turnTimeout)
	defer cancel()
	if s.turns.Acquire(ctx, 1) != nil {
		return errBusy
	}
	return nil
}

func (s *server) originOf(r *http.Request) string {
	scheme := "http"
	if r.Header.Get("X-Forwarded-Proto") == "https" {
		scheme = "https"
	}
	return cmp.Or(strings.TrimRight(s.PublicURL, "/"), scheme+"://"+r.Host)
}

func (s *server) send(w http.ResponseWriter, r *http.Request, made document, err error) {
	if made.header == nil {
		made = documentOf("text/plain", []byte(fault.From(err).Message+"\n"))
	}
	header, status := w.Header(), http.StatusOK
	maps.Copy(header, made.header)
	header.Set("X-Content-Type-Options", "nosniff")
	switch {
	case err != nil:
		status = s.statusOf(r, header, fault.From(err))
	case header.Get("Location") != "":
		status = http.StatusFound
	default:
		// A page names this release's assets, so no copy of it may be used unchecked.
		header.Set("Cache-Control", "public, no-cache")
	}
	body := compress.Body(header, r, made.body)
	header.Set("Content-Length", strconv.Itoa(len(body)))
	w.WriteHeader(status)
	_, _ = w.Write(body) // The cache's writer takes everything.
}

// statusOf is 404 only for what is known not to be there, since a search engine forgets such a page.
func (s *server) statusOf(r *http.Request, header http.Header, err *fault.Error) int {
	if err.Code == fault.NotFound {
		return http.StatusNotFound
	}
	if err.Code == fault.Internal {
		s.Log.ErrorContext(r.Context(), "cannot make a page", "route", r.Pattern, "error", err)
	}
	header.Set("Retry-After", strconv.Itoa(cmp.Or(err.RetryAfterSeconds, 60)))
	if err.Code == fault.RateLimited {
		return http.StatusTooManyRequests
	}
	return http.StatusServiceUnavailable
}
