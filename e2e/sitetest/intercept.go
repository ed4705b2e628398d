package sitetest

import (
	"bytes"
	"io"
	"net/http"
	"strings"
	"sync"
)

// Record keeps the bodies of a route's requests. take returns those since it was last called.
func (t *Taps) Record(route string) (take func() [][]byte) {
	var mu sync.Mutex
	var bodies [][]byte
	t.Intercept(route, func(request *http.Request, next http.RoundTripper) (*http.Response, error) {
		body, err := io.ReadAll(request.Body)
		if err != nil {
			return nil, err
		}
		mu.Lock()
		bodies = append(bodies, body)
		mu.Unlock()
		request.Body = io.NopCloser(bytes.NewReader(body))
		return next.RoundTrip(request)
	})
	return func() (taken [][]byte) {
		mu.Lock()
		defer mu.Unlock()
		taken, bodies = bodies, nil
		return taken
	}
}

// HoldAnswer lets a route work out its next answer, and holds that back until release is called.
// held is closed once the answer is waiting.
func (t *Taps) HoldAnswer(route string) (held <-chan struct{}, release func()) {
	waiting, released := make(chan struct{}), make(chan struct{})
	var first sync.Once
	t.Intercept(route, func(request *http.Request, next http.RoundTripper) (*http.Response, error) {
		response, err := next.RoundTrip(request)
		hold := false
		if first.Do(func() { hold = true }); hold {
			close(waiting)
			<-released
		}
		return response, err
	})
	return waiting, func() { close(released) }
}

// Answer makes a route give a fixed answer.
func (t *Taps) Answer(route, json string) (undo func()) { return t.answer(route, http.StatusOK, json) }

// Refuse makes an internal call fail as it does when its database is down. Unlike TakeDown, that
// opens no breaker, and so leaves the subgraph's other calls alone.
func (t *Taps) Refuse(route string) (undo func()) {
	return t.answer(route, http.StatusUnprocessableEntity, `{"code":"UNAVAILABLE","message":"the database is unavailable"}`)
}

func (t *Taps) answer(route string, status int, json string) (undo func()) {
	return t.Intercept(route, func(*http.Request, http.RoundTripper) (*http.Response, error) {
		return &http.Response{StatusCode: status, Body: io.NopCloser(strings.NewReader(json))}, nil
	})
}
