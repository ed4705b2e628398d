package web_test

import (
	"net/http"
	"net/http/httptest"
	"path"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"madang/web"
)

func get(t *testing.T, target string) *httptest.ResponseRecorder {
	t.Helper()
	response := httptest.NewRecorder()
	web.Handler().ServeHTTP(response, httptest.NewRequestWithContext(t.Context(), http.MethodGet, target, nil))
	return response
}

func TestRootRedirectsToPlayground(t *testing.T) {
	response := get(t, "/")
	assert.Equal(t, http.StatusFound, response.Code)
	assert.Equal(t, "/playground", response.Header().Get("Location"))
}

func TestPlaygroundIsNeverStaleAndKeepsToItsHost(t *testing.T) {
	page := get(t, "/playground")
	require.Equal(t, http.StatusOK, page.Code)
	assert.Contains(t, page.Header().Get("Content-Type"), "text/html")
	assert.Equal(t, "no-cache", page.Header().Get("Cache-Control"))
	assert.Contains(t, page.Header().Get("Content-Security-Policy"), "default-src 'self'")
}

func TestEverythingThePlaygroundLinksIsEmbeddedAndCachedForGood(t *testing.T) {
	contentTypes := map[string]string{".js": "javascript", ".css": "text/css"}
	links := regexp.MustCompile(`(?:src|href)="([^"]+)"`).FindAllStringSubmatch(get(t, "/playground").Body.String(), -1)

	linked := map[string]bool{}
	for _, match := range links {
		link := match[1]
		if link == "data:," { // the empty icon
			continue
		}
		require.Regexp(t, `^/assets/.+-[\w-]{8}\.\w+$`, link)
		asset := get(t, link)
		require.Equal(t, http.StatusOK, asset.Code, link)
		assert.Contains(t, asset.Header().Get("Content-Type"), contentTypes[path.Ext(link)], link)
		assert.Contains(t, asset.Header().Get("Cache-Control"), "immutable", link)
		linked[path.Ext(link)] = true
	}
	assert.Equal(t, map[string]bool{".js": true, ".css": true}, linked)
}

func TestAllElseIsNotFoundAndNotCached(t *testing.T) {
	for _, target := range []string{
		"/nothing",
		"/playground/",
		"/playground/index.html",
		"/assets",
		"/assets/",
		"/assets/gone-12345678.js",
		"/assets/..%2Fplayground%2Findex.html",
	} {
		response := get(t, target)
		assert.Equal(t, http.StatusNotFound, response.Code, target)
		assert.Empty(t, response.Header().Get("Cache-Control"), target)
	}
}
