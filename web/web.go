// Package web serves the browser's side of Madang from inside the binary.
//
// Vite builds it into dist, which is checked in so that building Madang takes only Go.
// Run scripts/generate after changing the sources.
package web

import (
	"embed"
	"io/fs"
	"net/http"
	"net/url"
	"regexp"

	"github.com/klauspost/compress/gzhttp"
)

//go:embed all:dist
var dist embed.FS

const (
	// AppPolicy allows no inline script or style, and nothing from another host but users' images.
	// A blob is a photo that is shown while it is being uploaded.
	AppPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src 'self' https: blob:; " +
		"manifest-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
	// GraphiQL sets styles inline, and holds its fonts and icons in data URLs.
	playgroundPolicy = "default-src 'self'; style-src 'self' 'unsafe-inline'; font-src data:; img-src 'self' data:; frame-ancestors 'none'"
)

// What package pages needs of the build.
var (
	// EmptyApp is the page that loads the app, and has nothing else.
	EmptyApp = read("dist/index.html")
	// Assets is the tags in its head that link the app's files, and Icon the path of one of those.
	Assets = string(regexp.MustCompile(`(?s)</title>(.*)</head>`).FindSubmatch(EmptyApp)[1])
	Icon   = regexp.MustCompile(`/assets/icon-[^"]+`).FindString(Assets)
)

// gzipLevel is the lowest with a thorough search. Browsers keep an asset for good, so each pays for it once.
const gzipLevel = 7

// appRoutes is the paths of app/routes.tsx.
var appRoutes = []string{
	"/{$}", "/latest", "/active", "/b/{slug}", "/a/{id}", "/c/{id}", "/search", "/rules", "/privacy",
	"/u/{handle}", "/u/{handle}/comments", "/u/{handle}/followers", "/u/{handle}/following",
	"/sign-in", "/sign-up", "/reset", "/confirm", "/goodbye",
	"/home", "/new", "/b/{slug}/new", "/a/{id}/edit", "/drafts", "/notifications",
	"/settings", "/settings/email", "/settings/sessions", "/settings/blocked", "/settings/data", "/admin/boards", "/admin/site",
	"/staff", "/staff/queue", "/staff/members", "/staff/log", "/staff/overview", "/staff/invites",
}

var ownPaths = func() *http.ServeMux {
	mux := http.NewServeMux()
	for _, route := range appRoutes {
		mux.Handle(route, http.NotFoundHandler())
	}
	return mux
}()

// IsOwn reports whether the app has a screen at a path.
func IsOwn(path string) bool {
	_, pattern := ownPaths.Handler(&http.Request{URL: &url.URL{Path: path}})
	return pattern != ""
}

// Handler serves the app, the playground at /playground, and their files under /assets.
func Handler() http.Handler {
	mux := http.NewServeMux()
	for _, route := range appRoutes {
		mux.Handle("GET "+route, page(EmptyApp, AppPolicy, http.StatusOK))
	}
	mux.Handle("GET /playground", page(read("dist/playground/index.html"), playgroundPolicy, http.StatusOK))
	mux.HandleFunc("GET /assets/{name}", serveAsset)
	// The app has a screen that says so.
	mux.Handle("/", page(EmptyApp, AppPolicy, http.StatusNotFound))
	// The defaults, zstd's fastest level or gzip's fifth, make the first page up to a tenth larger.
	compress, err := gzhttp.NewWrapper(gzhttp.EnableZstd(false), gzhttp.CompressionLevel(gzipLevel))
	if err != nil {
		panic(err) // The options are constants.
	}
	return compress(mux)
}

func read(name string) []byte {
	content, err := dist.ReadFile(name)
	if err != nil {
		panic(err) // It is embedded, so the build is broken.
	}
	return content
}

func page(html []byte, policy string, status int) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		w.Header().Set("Content-Security-Policy", policy)
		w.Header().Set("X-Content-Type-Options", "nosniff")
		// The page names this release's assets, so an old copy of it would ask for files that are gone.
		w.Header().Set("Cache-Control", "no-cache")
		w.WriteHeader(status)
		_, _ = w.Write(html) // It fails only if the client has gone.
	}
}

func serveAsset(w http.ResponseWriter, r *http.Request) {
	name := "dist/assets/" + r.PathValue("name")
	if _, err := fs.Stat(dist, name); err != nil {
		http.NotFound(w, r)
		return
	}
	// An asset's name holds a hash of its content.
	w.Header().Set("Cache-Control", "public, max-age=31536000, immutable")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	http.ServeFileFS(w, r, dist, name)
}
