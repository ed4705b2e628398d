package sitetest

import (
	"io"
	"net/http"
	"strings"

	"github.com/stretchr/testify/assert"
	"github.com/tidwall/gjson"
)

// Reply is a whole HTTP response.
type Reply struct {
	Status int
	Header http.Header
	Body   gjson.Result
	Text   string
}

// Request sends any request to a path of the site. Each header is written "Name: value", and a body
// is JSON unless they say otherwise.
func (s *Front) Request(method, path, body string, headers ...string) Reply {
	s.t.Helper()
	request, err := http.NewRequestWithContext(s.t.Context(), method, s.URL+path, strings.NewReader(body))
	if !assert.NoError(s.t, err) {
		return Reply{}
	}
	if body != "" {
		request.Header.Set("Content-Type", "application/json")
	}
	for _, header := range headers {
		name, value, _ := strings.Cut(header, ": ")
		request.Header.Set(name, value)
	}
	response, err := httpClient.Do(request)
	if !assert.NoError(s.t, err) {
		return Reply{}
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	assert.NoError(s.t, err)
	return Reply{Status: response.StatusCode, Header: response.Header, Body: gjson.ParseBytes(text), Text: string(text)}
}
