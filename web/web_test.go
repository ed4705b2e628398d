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

func TestDeepLinksGetTheAppUnderAStrictPolicy(t *testing.T) {
	for _, target := range []string{"/", "/b/general?page=2", "/a/a_1/edit", "/c/c_1", "/u/%ED%95%9C/followers", "/home", "/latest", "/active", "/search?q=x", "/new", "/drafts", "/sign-in", "/rules", "/privacy", "/staff/queue", "/notifications", "/settings", "/settings/email", "/reset", "/confirm", "/goodbye", "/admin/boards"} {
		page := get(t, target)
		assert.Equal(t, http.StatusOK, page.Code, target)
		assert.Contains(t, page.Body.String(), `<div id="root">`, target)
		assert.Equal(t, "no-cache", page.Header().Get("Cache-Control"), target)
		assert.Contains(t, page.Header().Get("Content-Security-Policy"), "default-src 'none'", target)
		assert.NotContains(t, page.Header().Get("Content-Security-Policy"), "unsafe", target)
	}
}

func TestFirstPagesScriptsTakeAtMost200KBCompressed(t *testing.T) {
	total := 0
	for _, link := range linksOf(t, "/") {
		if path.Ext(link) == ".js" {
			response, request := httptest.NewRecorder(), httptest.NewRequestWithContext(t.Context(), http.MethodGet, link, nil)
			request.Header.Set("Accept-Encoding", "gzip")
			web.Handler().ServeHTTP(response, request)
			total += response.Body.Len()
		}
	}
	t.Logf("%d bytes", total)
	assert.Positive(t, total)
	assert.LessOrEqual(t, total, 200_000)
}

func linksOf(t *testing.T, page string) (links []string) {
	for _, match := range regexp.MustCompile(`(?:src|href)="([^"]+)"`).FindAllStringSubmatch(get(t, page).Body.String(), -1) {
		links = append(links, match[1])
	}
	return links
}

func TestPlaygroundIsNeverStaleAndKeepsToItsHost(t *testing.T) {
	page := get(t, "/playground")
	require.Equal(t, http.StatusOK, page.Code)
	assert.Contains(t, page.Header().Get("Content-Type"), "text/html")
	assert.Equal(t, "no-cache", page.Header().Get("Cache-Control"))
	assert.Contains(t, page.Header().Get("Content-Security-Policy"), "default-src 'self'")
}

func TestEverythingThatPagesLinkIsEmbeddedAndCachedForGood(t *testing.T) {
	contentTypes := map[string]string{".js": "javascript", ".css": "text/css", ".svg": "image/svg"}
	linked := map[string]bool{}
	for _, link := range append(linksOf(t, "/"), linksOf(t, "/playground")...) {
		if link == "data:," || link == "/manifest.webmanifest" { // the empty icon, and what package pages makes
			continue
		}
		require.Regexp(t, `^/assets/.+-[\w-]{8}\.\w+$`, link)
		asset := get(t, link)
		require.Equal(t, http.StatusOK, asset.Code, link)
		assert.Contains(t, asset.Header().Get("Content-Type"), contentTypes[path.Ext(link)], link)
		assert.Contains(t, asset.Header().Get("Cache-Control"), "immutable", link)
		linked[path.Ext(link)] = true
	}
	assert.Equal(t, map[string]bool{".js": true, ".css": true, ".svg": true}, linked)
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
		assert.NotContains(t, response.Header().Get("Cache-Control"), "max-age", target)
	}
}
