package browser

import (
	"net/http"
	"strings"

	"madang/internal/fault"
)

// originCookie holds the site's origin as one browser knows it. Because of the prefix, the browser lets
// no other host set it, not even a subdomain.
const originCookie = "__Host-madang_origin"

// rememberOrigin prepares for a WebSocket behind a proxy that rewrites Host, as nginx does by default.
// A browser marks the site's own requests with Sec-Fetch-Site, but may leave that out of a handshake,
// and then there is nothing to compare its Origin with. The answer is kept in that browser and not here,
// because any other client can forge both headers.
func rememberOrigin(w http.ResponseWriter, r *http.Request) {
	origin := r.Header.Get("Origin")
	host, isSecure := strings.CutPrefix(origin, "https://")
	// Only on a POST, whose response no shared cache hands to someone else.
	isVouchedFor := r.Method == http.MethodPost && r.Header.Get("Sec-Fetch-Site") == "same-origin"
	if isVouchedFor && isSecure && host != r.Host && !isOwnOrigin(r) {
		http.SetCookie(w, &http.Cookie{
			Name: originCookie, Value: origin, Path: "/", MaxAge: cookieSeconds, Secure: true, HttpOnly: true, SameSite: http.SameSiteStrictMode,
		})
	}
}

// isOwnOrigin recognises the site's origin by what is left when a proxy has rewritten Host. No page can
// add X-Forwarded-Host to a handshake, and CORS does not allow it on other requests.
func isOwnOrigin(r *http.Request) bool {
	origin := r.Header.Get("Origin")
	if remembered, err := r.Cookie(originCookie); err == nil && remembered.Value == origin {
		return true
	}
	_, host, _ := strings.Cut(origin, "://")
	forwarded, _, _ := strings.Cut(r.Header.Get("X-Forwarded-Host"), ",")
	return host != "" && strings.EqualFold(host, strings.TrimSpace(forwarded))
}

// admit refuses a request that a page of another origin made. One that names no origin is not a page's.
func (g *Guard) admit(w http.ResponseWriter, r *http.Request) bool {
	// The library passes every GET, but here a GET reads private data or opens a socket.
	asPost := *r
	asPost.Method = http.MethodPost
	switch {
	case g.origins.Check(&asPost) == nil:
		return true
	case r.Header.Get("Sec-Fetch-Site") != "":
		fault.WriteStatus(w, http.StatusForbidden, fault.New(fault.OriginNotAllowed, "this origin is not allowed; see --allowed-origins"))
		return false
	case isOwnOrigin(r):
		return true
	}
	err := fault.New(fault.OriginNotAllowed, "the origin %.100q is not allowed, as it does not match the Host %.100q; "+
		"have your proxy pass the Host header on, or add the origin to --allowed-origins", r.Header.Get("Origin"), r.Host)
	// A browser does not show why a handshake was refused.
	g.warned.Do(func() { g.log.Warn("refused a browser's request; others like it are not logged", "error", err) })
	fault.WriteStatus(w, http.StatusForbidden, err)
	return false
}
