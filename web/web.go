// Package web serves the browser's side of Madang from inside the binary.
//
// Vite builds it into dist, which is checked in so that building Madang takes only Go.
// Run scripts/generate after changing the sources.
package web

import (
	"embed"
	"io/fs"
	"net/http"
)

//go:embed all:dist
var dist embed.FS

// contentPolicy keeps a page from loading anything from another host, or sending a token to one.
// GraphiQL sets styles inline, and holds its fonts and icons in data URLs.
const contentPolicy = "default-src 'self'; style-src 'self' 'unsafe-inline'; " +
	"font-src data:; img-src 'self' data:; frame-ancestors 'none'"

// Handler serves the playground at /playground and its files under /assets, and redirects / to it.
func Handler() http.Handler {
	mux := http.NewServeMux()
	// Not a permanent redirect, which browsers would keep following once / has a page.
	mux.Handle("GET /{$}", http.RedirectHandler("/playground", http.StatusFound))
	mux.HandleFunc("GET /playground", servePlayground)
	mux.HandleFunc("GET /assets/{name}", serveAsset)
	mux.Handle("/", http.NotFoundHandler())
	return mux
}

func servePlayground(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Security-Policy", contentPolicy)
	// The page names this release's assets, so an old copy of it would ask for files that are gone.
	serve(w, r, "dist/playground/index.html", "no-cache")
}

func serveAsset(w http.ResponseWriter, r *http.Request) {
	// An asset's name holds a hash of its content.
	serve(w, r, "dist/assets/"+r.PathValue("name"), "public, max-age=31536000, immutable")
}

func serve(w http.ResponseWriter, r *http.Request, name, cacheControl string) {
	if _, err := fs.Stat(dist, name); err != nil {
		http.NotFound(w, r)
		return
	}
	w.Header().Set("Cache-Control", cacheControl)
	w.Header().Set("X-Content-Type-Options", "nosniff")
	http.ServeFileFS(w, r, dist, name)
}
