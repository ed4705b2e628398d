package engine_test

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"madang/gateway/engine"
)

func stream(events ...any) chan any {
	ch := make(chan any, len(events))
	for _, event := range events {
		ch <- event
	}
	close(ch)
	return ch
}

func TestBurstOfEventsArrivesWholeAndInOrderWithOtherSubgraphsFields(t *testing.T) {
	r := newForum(t)
	var burst []any
	for i := range 100 {
		burst = append(burst, strconv.Itoa(i))
	}
	r.Set("Subscription.posted", stream(burst...))
	r.Resolve("Article.author", func(_ context.Context, call Call) (any, error) { return call.ID, nil })

	next := r.start(t.Context(), `subscription { new: posted(board: "general") { id author { handle } } }`)

	for _, id := range burst {
		expect(t, next(), fmt.Sprintf(`{"new":{"id":"%s","author":{"handle":"handle of %[1]s"}}}`, id))
	}
	assert.Nil(t, next())
}

func TestSubscribersDoNotShareFields(t *testing.T) {
	type viewerKey struct{}
	r := newForum(t, func(c *engine.Config) {
		c.Vouch = func(ctx context.Context) (http.Header, error) {
			return http.Header{"Viewer": {fmt.Sprint(ctx.Value(viewerKey{}))}}, nil
		}
	})
	r.Resolve("Subscription.posted", func(context.Context, Call) (any, error) { return stream("1"), nil })
	r.Replace("like", func(w http.ResponseWriter, request *http.Request) {
		fmt.Fprintf(w, `{"data":{"_entities":[{"likes":%s}]}}`, request.Header.Get("Viewer"))
	})

	first := r.start(context.WithValue(t.Context(), viewerKey{}, 1), `subscription { posted { likes } }`)
	second := r.start(context.WithValue(t.Context(), viewerKey{}, 2), `subscription { posted { likes } }`)

	expect(t, first(), `{"posted":{"likes":1}}`)
	expect(t, second(), `{"posted":{"likes":2}}`)
}

func TestSubscriptionOutlivesAnotherSubgraphsOutageAndPassesOnItsLastError(t *testing.T) {
	r := newForum(t)
	r.Set("Subscription.posted", stream("1", coded("NOT_FOUND")))
	r.Answer("like", ``)

	next := r.start(t.Context(), `subscription { posted(board: "general") { liked } }`)

	expect(t, next(), `{"posted":{"liked":null}}`, "UNAVAILABLE posted.liked")
	expect(t, next(), `null`, "NOT_FOUND posted")
	assert.Nil(t, next())
}

func TestStreamThatBreaksEndsWithUnavailable(t *testing.T) {
	r := newForum(t)
	r.Replace("read", func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, ": ping\r\n\r\nevent: next\r\ndata: {\"data\":\r\ndata: {\"posted\":{\"id\":\"1\"}}}\r\n\r\nevent: next\ndata: {\"da")
	})

	next := r.start(t.Context(), `subscription { posted { id } }`)

	expect(t, next(), `{"posted":{"id":"1"}}`)
	expect(t, next(), `null`, "UNAVAILABLE posted")
	assert.Nil(t, next())
}

func TestStreamThatNeverOpensEndsWithUnavailable(t *testing.T) {
	r := newForum(t, func(c *engine.Config) { c.FetchTimeout = 20 * time.Millisecond })
	r.Replace("read", func(_ http.ResponseWriter, request *http.Request) { <-request.Context().Done() })

	next := r.start(t.Context(), `subscription { posted { id } }`)

	expect(t, next(), `null`, "UNAVAILABLE posted")
	assert.Nil(t, next())
}
