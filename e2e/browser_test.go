package e2e

import (
	"net/http"
	"net/url"
	"testing"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	st "madang/e2e/sitetest"
)

const (
	whoAmI        = `{"query": "{ viewer { handle } }"}`
	allowedOrigin = "https://app.example.com"
	otherOrigin   = "https://other.example.com"
)

func sessionCookie(t *testing.T, reply st.Reply) *http.Cookie {
	require.Equal(t, http.StatusNoContent, reply.Status, reply.Body.Raw)
	cookie, err := http.ParseSetCookie(reply.Header.Get("Set-Cookie"))
	require.NoError(t, err)
	return cookie
}

// signInBrowser returns the Cookie header of a new user named ann.
func signInBrowser(t *testing.T, site *st.Site) string {
	cookie := sessionCookie(t, site.Request("POST", "/session", `{"token": "`+site.SignUp("ann").Token+`"}`))
	return "Cookie: " + cookie.Name + "=" + cookie.Value
}

func TestSessionTradesATokenForACookie(t *testing.T) {
	t.Parallel()
	site := st.Start(t, "--allowed-origins", allowedOrigin)
	token := site.SignUp("ann").Token

	cookie := sessionCookie(t, site.Request("POST", "/session", `{"token": "`+token+`"}`, "Origin: "+site.URL))
	assert.True(t, cookie.HttpOnly)
	assert.Equal(t, http.SameSiteLaxMode, cookie.SameSite)
	assert.False(t, cookie.Secure, "a browser would drop it over plain HTTP")
	assert.Equal(t, "ann", site.Request("POST", "/graphql", whoAmI, "Cookie: "+cookie.Name+"="+cookie.Value).Body.Get("data.viewer.handle").Str)
	assert.True(t, sessionCookie(t, site.Request("POST", "/session", "", "Authorization: Bearer "+token, "Origin: "+allowedOrigin)).Secure)
	assert.Negative(t, sessionCookie(t, site.Request("DELETE", "/session", "")).MaxAge)

	for status, reply := range map[int]st.Reply{
		http.StatusUnauthorized:         site.Request("POST", "/session", `{"token": "unknown"}`),
		http.StatusBadRequest:           site.Request("POST", "/session", `token`),
		http.StatusUnsupportedMediaType: site.Request("POST", "/session", `{"token": "`+token+`"}`, "Content-Type: text/plain"),
		http.StatusForbidden:            site.Request("POST", "/session", `{"token": "`+token+`"}`, "Origin: "+otherOrigin),
		http.StatusMethodNotAllowed:     site.Request("GET", "/session", ""),
	} {
		assert.Equal(t, status, reply.Status)
		assert.NotEmpty(t, reply.Body.Get("errors.0.extensions.code").Str, status)
		assert.Empty(t, reply.Header.Get("Set-Cookie"), status)
	}
}

func TestCookieAndSocketsWorkOnlyFromKnownOrigins(t *testing.T) {
	t.Parallel()
	site := st.Start(t, "--allowed-origins", allowedOrigin+"/")
	cookie := signInBrowser(t, site)

	for origin, known := range map[string]bool{site.URL: true, allowedOrigin: true, otherOrigin: false, "null": false, allowedOrigin + ".example.org": false} {
		for _, reply := range []st.Reply{
			site.Request("POST", "/graphql", whoAmI, cookie, "Origin: "+origin),
			site.Request("GET", "/graphql?query="+url.QueryEscape("{ viewer { handle } }"), "", cookie, "Origin: "+origin),
		} {
			assert.Equal(t, known, reply.Body.Get("data.viewer.handle").Str == "ann", origin)
			assert.Equal(t, !known, reply.Status == http.StatusForbidden, origin)
		}

		socket, _, err := websocket.Dial(t.Context(), site.URL+"/graphql", &websocket.DialOptions{ //nolint:bodyclose // The socket owns it.
			Subprotocols: []string{"graphql-transport-ws"},
			HTTPHeader:   http.Header{"Origin": {origin}, "Cookie": {cookie[len("Cookie: "):]}},
		})
		if !known {
			assert.ErrorContains(t, err, "403", origin)
			continue
		}
		require.NoError(t, err, origin)
		var answer []byte
		for _, message := range []st.Vars{{"type": "connection_init"}, {"type": "subscribe", "id": "1", "payload": gjson.Parse(whoAmI).Value()}} {
			require.NoError(t, wsjson.Write(t.Context(), socket, message))
			_, answer, err = socket.Read(t.Context())
			require.NoError(t, err)
		}
		assert.Equal(t, "ann", gjson.GetBytes(answer, "payload.data.viewer.handle").Str, origin)
		assert.NoError(t, socket.CloseNow())
	}
	assert.Equal(t, http.StatusForbidden, site.Request("POST", "/graphql", whoAmI, cookie, "Sec-Fetch-Site: same-site").Status)
}

func TestCORSAnswersOnlyTheListedOrigins(t *testing.T) {
	t.Parallel()
	site := st.Start(t)
	allows := func(origin string) string {
		return site.Request("OPTIONS", "/graphql", "", "Origin: "+origin, "Access-Control-Request-Method: POST",
			"Access-Control-Request-Headers: authorization,content-type").Header.Get("Access-Control-Allow-Origin")
	}
	assert.Empty(t, allows(allowedOrigin))

	site.Restart("--allowed-origins", allowedOrigin, "--guest-cache=true")
	assert.Equal(t, allowedOrigin, allows(allowedOrigin))
	assert.Empty(t, allows(otherOrigin))
	assert.Equal(t, allowedOrigin, site.Request("POST", "/graphql", whoAmI, "Origin: "+allowedOrigin).Header.Get("Access-Control-Allow-Origin"))
	assert.Empty(t, site.Request("POST", "/graphql", whoAmI, "Origin: "+otherOrigin).Header.Get("Access-Control-Allow-Origin"), "nor from the cache")
}

func TestFormsAndLinksRunNoMutation(t *testing.T) {
	t.Parallel()
	site := st.Start(t)
	cookie := signInBrowser(t, site)

	for _, form := range []string{"text/plain", "application/x-www-form-urlencoded", "multipart/form-data; boundary=x"} {
		reply := site.Request("POST", "/graphql", `{"query": "mutation { signOut { __typename } }"}`, cookie, "Content-Type: "+form)
		assert.Equal(t, http.StatusUnsupportedMediaType, reply.Status, form)
	}
	for _, accept := range []string{"application/json", "text/event-stream"} {
		reply := site.Request("GET", "/graphql?query="+url.QueryEscape("mutation { signOut { __typename } }"), "", cookie, "Accept: "+accept)
		assert.Equal(t, http.StatusMethodNotAllowed, reply.Status, accept)
	}
	assert.Equal(t, 1, site.Rows("account", "sessions"))
}
