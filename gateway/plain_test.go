package gateway_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestGetRunsQueriesButNoMutation(t *testing.T) {
	e := newEdge(t)

	status, r := e.send(http.MethodGet, "?"+url.Values{
		"query": {`query A { siteName } query B($id: ID!) { article(id: $id) { title } }`}, "operationName": {"B"}, "variables": {`{"id": 7}`},
	}.Encode(), "")
	assert.Equal(t, http.StatusOK, status)
	assert.Equal(t, `{"article":{"title":"title of 7"}}`, r.String())

	for _, accept := range []string{"Accept: application/json", "Accept: text/event-stream"} {
		status, r = e.send(http.MethodGet, "?query=mutation{signOut}", "", accept)
		assert.Equal(t, http.StatusMethodNotAllowed, status)
		assert.Equal(t, "BAD_USER_INPUT", r.String())
	}
	assert.Len(t, e.Requests(), 1)
}

func TestPartialAnswerHasDataAndErrors(t *testing.T) {
	e := newEdge(t)
	e.Answer("like", "")

	r := e.post("", `{ article(id: 1) { id liked } }`)

	assert.Equal(t, `{"article":{"id":"1","liked":null}} UNAVAILABLE`, r.String())
	assert.Equal(t, []any{"article", "liked"}, r.Errors[0].Path)
}

func TestBadRequestsSayWhatIsWrongAndReachNoSubgraph(t *testing.T) {
	e := newEdge(t)
	const edit = `{"query": "mutation($in: Edit!) { edit(input: $in) { __typename } }", "variables": `
	for _, c := range []struct {
		body          string
		status        int
		code, message string
	}{
		{`{"query": "{ siteName"}`, 400, "BAD_USER_INPUT", "Expected Name"},
		{`{"query": "{ siteNam }"}`, 400, "BAD_USER_INPUT", `Did you mean "siteName"`},
		{`{"query": "{ _service }"}`, 400, "BAD_USER_INPUT", `Cannot query field "_service"`},
		{`{"query": "{ siteName }", "operationName": "B"}`, 400, "BAD_USER_INPUT", "operation B not found"},
		{`{}`, 400, "BAD_USER_INPUT", "no operation"},
		{`null`, 400, "BAD_USER_INPUT", "no operation"},
		{edit + `{}}`, 400, "BAD_USER_INPUT", "variable $in: must be defined"},
		{edit + `{"in": {"notes": [{"line": true}]}}}`, 400, "BAD_USER_INPUT", "variable $in.notes[0].line: cannot use bool as Int"},
		{edit + `{"password": "secret"`, 400, "BAD_USER_INPUT", "one JSON object"},
		{`{"query": "{ siteName }"} {}`, 400, "BAD_USER_INPUT", "one JSON object"},
		{`{"query": "subscription { posted { id } }"}`, 406, "BAD_USER_INPUT", "needs a WebSocket"},
		{request(t, "{"+strings.Repeat("siteName ", 5001)+"}"), 400, "QUERY_TOO_COSTLY", "5000 tokens"},
		{request(t, strings.Repeat(" ", 2<<20)), 413, "QUERY_TOO_COSTLY", "2097152 bytes"},
	} {
		status, r := e.send(http.MethodPost, "", c.body, "Accept: application/graphql-response+json")
		assert.Equal(t, c.status, status, c.message)
		if assert.Equal(t, c.code, r.String(), c.message) {
			assert.Contains(t, r.Errors[0].Message, c.message)
			assert.NotContains(t, r.Errors[0].Message, "secret")
			assert.Empty(t, r.Errors[0].Path)
		}
	}
	assert.Empty(t, e.Requests())
}

func TestPlainJSONClientGetsStatus200ForAnInvalidOperation(t *testing.T) {
	status, r := newEdge(t).send(http.MethodPost, "", `{"query": "query($id: ID!) { article(id: $id) { id } }"}`)

	assert.Equal(t, http.StatusOK, status)
	assert.Equal(t, "BAD_USER_INPUT", r.String())
	assert.Equal(t, "id", r.Errors[0].Extensions.Field)
}

func TestOnlyGetAndJSONPostAreTaken(t *testing.T) {
	e := newEdge(t)

	status, _ := e.send(http.MethodPost, "", request(t, `mutation { signOut }`), "Content-Type: text/plain")
	assert.Equal(t, http.StatusUnsupportedMediaType, status)
	status, _ = e.send(http.MethodPut, "", request(t, `mutation { signOut }`))
	assert.Equal(t, http.StatusMethodNotAllowed, status)
}

func TestLongestBodyFitsEvenWhenEveryCharacterIsEscaped(t *testing.T) {
	body := `{"query": "mutation($t: String) { echo(text: $t) }", "variables": {"t": "` + strings.Repeat(`\ud83d\ude00`, 50_000) + `"}}`

	_, r := newEdge(t).send(http.MethodPost, "", body)

	assert.Equal(t, `{"echo":"echo of "}`, r.String())
}
