package pages

import (
	"net/http"
	"slices"
	"strings"

	"madang/web"
)

const movedQuery = `query Moved($address: String!) { importedArticle(oldUrl: $address) { id } }`

// unlessMoved redirects an address of the forum that the site was imported from. It asks as a guest, so that the
// redirect is the same for all and tells of no secret. The app asks again for a member.
func (s *server) unlessMoved(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !mayBeOld(r) {
			next.ServeHTTP(w, r)
			return
		}
		path, err := s.findMoved(r)
		switch {
		case path != "":
			http.Redirect(w, r, path, http.StatusMovedPermanently)
		case err != nil && !web.IsOwn(r.URL.Path): // A 404 would have a search engine forget it.
			s.send(w, r, emptyApp(), err)
		default:
			next.ServeHTTP(w, r)
		}
	})
}

// mayBeOld is true of a path that the app does not know, and of the front page with a query that it does not know.
func mayBeOld(r *http.Request) bool {
	switch path := r.URL.Path; {
	case r.Method != http.MethodGet && r.Method != http.MethodHead, strings.HasPrefix(path, "/assets/"), path == "/playground":
		return false
	case path != "/":
		return !web.IsOwn(path)
	}
	for name := range r.URL.Query() {
		if !slices.Contains(parameters, name) {
			return true
		}
	}
	return false
}

func (s *server) findMoved(r *http.Request) (path string, err error) {
	v := &visit{server: s, request: r, turnErr: s.takeTurn(r.Context())}
	defer v.end()
	var data struct{ ImportedArticle *article }
	if err := v.ask(movedQuery, variables{"address": r.URL.RequestURI()}, &data); data.ImportedArticle == nil {
		return "", err
	}
	return data.ImportedArticle.Path(), nil
}
