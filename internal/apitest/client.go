// Package apitest is a GraphQL client for tests, of a whole site or of one subgraph.
package apitest

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"maps"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/tidwall/gjson"

	"madang/internal/fault"
)

// Vars is an operation's variables, or an input object.
type Vars = map[string]any

// Target says where a request goes, and with which headers. It is asked again for each request.
type Target func() (url string, header http.Header)

// Client sends operations. It may be used from any goroutine: a failure marks the test as failed and
// gives an empty result.
type Client struct {
	t      testing.TB
	http   *http.Client
	target Target
}

// NewClient makes a client that lasts until the test ends.
func NewClient(t testing.TB, via *http.Client, target Target) *Client {
	return &Client{t: t, http: via, target: target}
}

// Send returns the whole response, with its data and errors.
func (c *Client) Send(query string, vars Vars) gjson.Result {
	c.t.Helper()
	response, err := c.Try(query, vars)
	assert.NoError(c.t, err)
	return response
}

// Try is Send for a test in which the connection may break.
func (c *Client) Try(query string, vars Vars) (gjson.Result, error) {
	response, err := c.post(c.t.Context(), "application/json", query, vars)
	if err != nil {
		return gjson.Result{}, err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	return gjson.ParseBytes(body), err
}

// Ask returns the data of an operation that must succeed.
func (c *Client) Ask(query string, vars Vars) gjson.Result {
	c.t.Helper()
	response := c.Send(query, vars)
	assert.Empty(c.t, response.Get("errors").Raw, query)
	return response.Get("data")
}

// Refusal returns the first error's code, followed by its field if it has one, as in
// "BAD_USER_INPUT title". It is empty if the operation succeeded.
func (c *Client) Refusal(query string, vars Vars) string {
	c.t.Helper()
	return c.describe(query, vars, "code", "field")
}

// Reason returns the first error's reason, followed by its field and its limit if it has them, as in
// "TOO_LONG title 200". It is empty if the operation succeeded.
func (c *Client) Reason(query string, vars Vars) string {
	c.t.Helper()
	return c.describe(query, vars, "reason", "field", "limit")
}

// camelCase finds a name from the API in a message.
var camelCase = regexp.MustCompile(`\b[a-z]+[A-Z][a-z]`)

// describe also checks what must hold for every error.
func (c *Client) describe(query string, vars Vars, extensions ...string) string {
	c.t.Helper()
	refusal := c.Send(query, vars).Get("errors.0")
	if !refusal.Exists() {
		return ""
	}
	reason := refusal.Get("extensions.reason").Str
	assert.NotEmpty(c.t, refusal.Get("extensions.code").Str, "every error has a code: %s", refusal.Raw)
	assert.NotEmpty(c.t, reason, "every error has a reason: %s", refusal.Raw)
	if reason != fault.InvalidRequest.String() {
		assert.NotRegexp(c.t, camelCase, refusal.Get("message").Str, "a message uses a person's words")
	}
	var words []string
	for _, name := range extensions {
		if value := refusal.Get("extensions." + name); value.Exists() {
			words = append(words, value.String())
		}
	}
	return strings.Join(words, " ")
}

// Pages follows the connection at path to its end, and returns the nodes of each page. The query
// takes $after, and selects nodes and pageInfo.
func (c *Client) Pages(query string, vars Vars, path string) (pages [][]gjson.Result) {
	c.t.Helper()
	paged := Vars{}
	maps.Copy(paged, vars)
	for range 1000 {
		connection := c.Ask(query, paged).Get(path)
		pages = append(pages, connection.Get("nodes").Array())
		if !connection.Get("pageInfo.hasNextPage").Bool() {
			return pages
		}
		paged["after"] = connection.Get("pageInfo.endCursor").Str
	}
	assert.Fail(c.t, "paging never ends", query)
	return pages
}

// Strings is the items of a list as text.
func Strings(list gjson.Result) []string {
	texts := []string{}
	for _, item := range list.Array() {
		texts = append(texts, item.String())
	}
	return texts
}

// PageFields is one field of each node, page by page.
func PageFields(pages [][]gjson.Result, field string) (values [][]string) {
	for _, nodes := range pages {
		page := []string{}
		for _, node := range nodes {
			page = append(page, node.Get(field).String())
		}
		values = append(values, page)
	}
	return values
}

func (c *Client) post(ctx context.Context, accept, query string, vars Vars) (*http.Response, error) {
	body, err := json.Marshal(Vars{"query": query, "variables": vars})
	if err != nil {
		return nil, err
	}
	url, header := c.target()
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, url, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header = header
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Accept", accept)
	return c.http.Do(request)
}
