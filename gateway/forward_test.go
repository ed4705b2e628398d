package gateway_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"madang/contract/viewer"
	"madang/gateway"
	"madang/graph"
	"madang/internal/rpc/inprocess"
)

// forwardTo puts a gateway in front of a subgraph that has only plain routes.
func forwardTo(t *testing.T, subgraph http.Handler, rate string) (send func(method, target, body string, headers ...string) (int, string, error)) {
	var transport inprocess.Transport
	transport.Mount("files", subgraph)
	e := newEdge(t, func(config *gateway.Config) {
		config.Transport, config.Rates, config.Limits.RateLimits = &transport, []gateway.Rate{perDay("uploads", 2)}, true
	})
	handler, err := e.gateway.Forward("files", rate)
	require.NoError(t, err)
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return func(method, target, body string, headers ...string) (int, string, error) {
		request, err := http.NewRequestWithContext(t.Context(), method, server.URL+target, strings.NewReader(body))
		require.NoError(t, err)
		for _, header := range headers {
			name, value, _ := strings.Cut(header, ": ")
			request.Header.Set(name, value)
		}
		response, err := server.Client().Do(request)
		if err != nil {
			return 0, "", err
		}
		defer response.Body.Close()
		answer, err := io.ReadAll(response.Body)
		return response.StatusCode, string(answer), err
	}
}

func routeOf(handler http.HandlerFunc) http.Handler {
	routes := http.NewServeMux()
	routes.Handle("/files/{name}", handler)
	return graph.ServeRoutes(routes, key)
}

func TestRouteGetsTheViewerAndNoCredentials(t *testing.T) {
	send := forwardTo(t, routeOf(func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(r.Body)
		assert.NoError(t, err)
		assert.Empty(t, r.Header.Get("Authorization")+r.Header.Get("Cookie"))
		fmt.Fprintf(w, "%d %s %s %s", viewer.From(r.Context()).User, r.PathValue("name"), r.URL.RawQuery, body)
	}), "")
	proof, err := ann.Sign(key)
	require.NoError(t, err)
	for want, headers := range map[string][]string{
		"1 a b=c text": {"Authorization: Bearer ann", "Cookie: any=thing", "Connection: " + viewer.Header},
		"0 a b=c text": {viewer.Header + ": " + proof},
	} {
		_, answer, err := send(http.MethodPost, "/files/a?b=c", "text", headers...)
		require.NoError(t, err)
		assert.Equal(t, want, answer)
	}
}

func TestRouteDrawsOnItsRate(t *testing.T) {
	send := forwardTo(t, routeOf(func(http.ResponseWriter, *http.Request) {}), "uploads")
	for _, want := range []int{http.StatusOK, http.StatusOK, http.StatusTooManyRequests} {
		status, _, err := send(http.MethodPost, "/files/a", "", "Authorization: Bearer ann")
		require.NoError(t, err)
		assert.Equal(t, want, status)
	}
}

func TestProcessWithoutTheSubgraphIsAnOutageAndNoMissingFile(t *testing.T) {
	status, answer, err := forwardTo(t, http.NotFoundHandler(), "")(http.MethodGet, "/files/a", "")
	require.NoError(t, err)
	assert.Equal(t, http.StatusServiceUnavailable, status)
	assert.Contains(t, answer, "UNAVAILABLE")
}

func TestDownloadThatFailsHalfwayDoesNotPassForWhole(t *testing.T) {
	_, _, err := forwardTo(t, routeOf(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, "the start")
		panic(http.ErrAbortHandler)
	}), "")(http.MethodGet, "/files/a", "")
	require.ErrorIs(t, err, io.ErrUnexpectedEOF)
}
