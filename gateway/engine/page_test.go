package engine_test

import (
	"bytes"
	"io"
	"net/http"
	"strconv"
	"sync"
	"testing"

	"github.com/99designs/gqlgen/graphql/handler/lru"
	"github.com/stretchr/testify/require"
	"github.com/vektah/gqlparser/v2/ast"

	"madang/gateway/engine"
)

// replayer asks each subgraph once and then repeats its answer, so that only the engine is measured.
type replayer struct {
	origin  http.RoundTripper
	answers sync.Map
}

func (r *replayer) RoundTrip(request *http.Request) (*http.Response, error) {
	stored, _ := r.answers.Load(request.URL.Host)
	answer, known := stored.([]byte)
	if !known {
		response, err := r.origin.RoundTrip(request)
		if err != nil {
			return nil, err
		}
		defer response.Body.Close()
		if answer, err = io.ReadAll(response.Body); err != nil {
			return nil, err
		}
		r.answers.Store(request.URL.Host, answer)
	}
	return &http.Response{StatusCode: http.StatusOK, Body: io.NopCloser(bytes.NewReader(answer))}, nil
}

func BenchmarkPageOf30Articles(b *testing.B) {
	r := newForum(b, func(c *engine.Config) { c.Transport = &replayer{origin: c.Transport} })
	r.executor.SetQueryCache(lru.New[*ast.QueryDocument](1))
	page := make([]any, 30)
	for i := range page {
		page[i] = strconv.Itoa(i)
	}
	r.Set("Query.articles", page)
	r.Set("Article.body", string(bytes.Repeat([]byte("마당 "), 60)))
	const query = `{ articles { id title body liked likes author { id handle role } } }`
	require.Empty(b, r.run(query).Errors)

	b.ReportAllocs()
	for b.Loop() {
		r.run(query)
	}
}
