package gateway_test

import (
	"context"
	"encoding/json"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"github.com/alecthomas/kong"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"madang/contract/viewer"
	"madang/gateway"
	"madang/gateway/internal/subgraphtest"
	"madang/internal/rpc/signing"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

var (
	key = signing.Key("a key for tests")
	ann = viewer.Viewer{User: 1, Session: 2, Role: viewer.Moderator}
)

// edge is a gateway on a loopback port, in front of test subgraphs. The token "ann" is signed in.
type edge struct {
	*subgraphtest.Site
	t       *testing.T
	gateway *gateway.Gateway
	server  *httptest.Server

	mu         sync.Mutex
	ann        viewer.Viewer
	outage     error
	identified int
}

func newEdge(t *testing.T, options ...func(*gateway.Config)) *edge {
	t.Helper()
	e := &edge{Site: subgraphtest.Start(t, subgraphtest.Forum), t: t, ann: ann}
	config := gateway.Config{
		Subgraphs: subgraphtest.Forum, Transport: e.Transport, Key: key, Identify: e.identify, Limits: limits(t),
		Log: slog.New(slog.NewTextHandler(t.Output(), nil)),
	}
	for _, option := range options {
		option(&config)
	}
	var err error
	e.gateway, err = gateway.New(config)
	require.NoError(t, err)
	e.server = httptest.NewServer(e.gateway)
	t.Cleanup(e.server.Close)
	t.Cleanup(e.gateway.Close)
	return e
}

// limits are the defaults, but for the given flags.
func limits(t *testing.T, flags ...string) (parsed gateway.Limits) {
	t.Helper()
	_, err := kong.Must(&parsed).Parse(flags)
	require.NoError(t, err)
	return parsed
}

func (e *edge) identify(_ context.Context, token string) (viewer.Viewer, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.identified++
	if token != "ann" {
		return viewer.Viewer{}, e.outage
	}
	return e.ann, e.outage
}

// change sets what Identify says of ann from now on.
func (e *edge) change(v viewer.Viewer, outage error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.ann, e.outage = v, outage
}

// viewers returns who signed each request to a subgraph.
func (e *edge) viewers() []viewer.Viewer {
	e.t.Helper()
	var seen []viewer.Viewer
	record := viewer.Require(key, http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		v := viewer.From(r.Context())
		v.Address, v.UserAgent = "", "" // They depend on where the test runs, and on the version of Go.
		seen = append(seen, v)
	}))
	for _, request := range e.Requests() {
		recorder := httptest.NewRecorder()
		record.ServeHTTP(recorder, &http.Request{Header: request.Header})
		require.Equal(e.t, http.StatusOK, recorder.Code)
	}
	return seen
}

// open sends a request. Headers are written as "Name: value".
func (e *edge) open(method, target, body string, headers ...string) (int, io.Reader) {
	e.t.Helper()
	request, err := http.NewRequestWithContext(e.t.Context(), method, e.server.URL+target, strings.NewReader(body))
	require.NoError(e.t, err)
	request.Header.Set("Content-Type", "application/json")
	for _, header := range headers {
		name, value, _ := strings.Cut(header, ": ")
		request.Header.Set(name, value)
	}
	response, err := e.server.Client().Do(request)
	require.NoError(e.t, err)
	e.t.Cleanup(func() { _ = response.Body.Close() })
	return response.StatusCode, response.Body
}

func (e *edge) send(method, target, body string, headers ...string) (int, reply) {
	e.t.Helper()
	status, answer := e.open(method, target, body, headers...)
	var r reply
	require.NoError(e.t, json.NewDecoder(answer).Decode(&r))
	return status, r
}

func (e *edge) post(token, query string) reply {
	e.t.Helper()
	_, r := e.send(http.MethodPost, "", request(e.t, query), "Authorization: Bearer "+token)
	return r
}

func request(t *testing.T, query string) string {
	t.Helper()
	body, err := json.Marshal(map[string]string{"query": query})
	require.NoError(t, err)
	return string(body)
}

type reply struct {
	Data   json.RawMessage
	Errors []struct {
		Message    string
		Path       []any
		Extensions struct {
			Code, Field       string
			RetryAfterSeconds int
		}
	}
	Extensions struct{ SessionEnded bool }
}

// String gives the data, and then the code of each error.
func (r reply) String() string {
	words := []string{string(r.Data)}
	for _, err := range r.Errors {
		words = append(words, err.Extensions.Code)
	}
	return strings.TrimSpace(strings.Join(words, " "))
}
