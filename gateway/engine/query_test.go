package engine_test

import (
	"context"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"madang/gateway/engine"
)

func TestPageCostsOneFetchForEachSubgraphAndAsksForEachEntityOnce(t *testing.T) {
	r := newForum(t)
	var page []any
	for i := range 30 {
		page = append(page, strconv.Itoa(i))
	}
	r.Set("Query.articles", page)
	r.Set("Article.author", "ann")

	response := r.run(`{ articles { title liked author { handle } } }`)

	require.Empty(t, response.Errors)
	assert.Equal(t, 30, strings.Count(string(response.Data), "handle of ann"))
	assert.ElementsMatch(t, []string{"read", "like", "account"}, r.asked())
	for _, request := range r.Requests() {
		if request.Subgraph == "account" {
			assert.Equal(t, []any{Map{"__typename": "User", "id": "ann"}}, request.Variables["representations"])
		}
	}
}

func TestAliasesMayShadowKeysAndOtherFields(t *testing.T) {
	r := newForum(t)
	r.Set("Article.author", "ann")
	r.Set("Article.liked", true)

	expect(t, r.run(`{ article(id: 1) { id: title title: id liked a: author { id: handle } b: author { id } } }`),
		`{"article":{"id":"title of 1","title":"1","liked":true,"a":{"id":"handle of ann"},"b":{"id":"ann"}}}`)
}

func TestSkippingEveryFieldLeavesAnEmptyObject(t *testing.T) {
	r := newForum(t)

	expect(t, r.run(`{ article(id: 1) { title @skip(if: true) } stats { users @include(if: false) } }`), `{"article":{},"stats":{}}`)
	expect(t, r.run(`{ siteName @skip(if: true) }`), `{}`)
	expect(t, r.run(`mutation { signOut @skip(if: true) }`), `{}`)
}

func TestNullConditionIsBadInput(t *testing.T) {
	expect(t, newForum(t).run(`query($s: Boolean = true) { siteName @skip(if: $s) }`, `{"s": null}`), ``, "BAD_USER_INPUT")
}

func TestDoublingFragmentsAreNotExpanded(t *testing.T) {
	var query strings.Builder
	query.WriteString(`{ article(id: 1) { ...F0 } } fragment F40 on Article { title }`)
	for i := range 40 {
		fmt.Fprintf(&query, " fragment F%d on Article { ...F%d ...F%[2]d }", i, i+1)
	}
	expect(t, newForum(t).run(query.String()), `{"article":{"title":"title of 1"}}`)
}

func TestCostlyOperationsAreRefusedBeforeAnyFetch(t *testing.T) {
	repeat := func(n int, format string) (text string) {
		for i := range n {
			text += fmt.Sprintf(format, i, i+1)
		}
		return text
	}
	for name, query := range map[string]string{
		"root aliases":     "{" + repeat(200, "a%d: article(id: %d) { liked } ") + "}",
		"mutation aliases": "mutation {" + repeat(200, "a%d: like(id: %d) { liked } ") + "}",
		"leaf aliases":     "{ viewer {" + repeat(600, "a%d_%d: bio ") + "} }",
		"doubling levels": "{ articles { ...F0 } } fragment F20 on Article { id }" +
			repeat(20, "fragment F%d on Article { a: related { ...F%d } b: related { ...F%[2]d } }"),
	} {
		t.Run(name, func(t *testing.T) {
			r := newForum(t)
			expect(t, r.run(query), ``, "QUERY_TOO_COSTLY")
			assert.Empty(t, r.asked())
		})
	}
}

func TestSmallAnswerCannotRenderAsAHugeResponse(t *testing.T) {
	r := newForum(t, func(c *engine.Config) { c.MaxResponseBytes = 2000 })
	r.Set("Article.body", strings.Repeat("x", 900))

	expect(t, r.run(`{ article(id: 1) { a: body b: body c: body } }`), `null`, "QUERY_TOO_COSTLY")
}

func TestViewersSendingOneQueryAtOnceEachGetTheirOwnAnswer(t *testing.T) {
	type viewerKey struct{}
	const viewers = 8
	r := newForum(t, func(c *engine.Config) {
		c.Vouch = func(ctx context.Context) (http.Header, error) {
			return http.Header{"Viewer": {fmt.Sprint(ctx.Value(viewerKey{}))}}, nil
		}
	})
	// Nobody is answered until all have asked, so merged fetches would never finish.
	var arrived, done sync.WaitGroup
	arrived.Add(viewers)
	r.Replace("like", func(w http.ResponseWriter, request *http.Request) {
		arrived.Done()
		arrived.Wait()
		fmt.Fprintf(w, `{"data":{"_entities":[{"likes":%s}]}}`, request.Header.Get("Viewer"))
	})

	for viewer := range viewers {
		next := r.start(context.WithValue(t.Context(), viewerKey{}, viewer), `{ article(id: 1) { likes } }`)
		done.Go(func() { assert.JSONEq(t, fmt.Sprintf(`{"article":{"likes":%d}}`, viewer), string(next().Data)) })
	}
	done.Wait()
}

func TestOperationsAreNotLimitedTo32AtOnce(t *testing.T) {
	const operations = 40
	r := newForum(t)
	var arrived, done sync.WaitGroup
	arrived.Add(operations)
	r.Resolve("Query.siteName", func(context.Context, Call) (any, error) {
		arrived.Done()
		arrived.Wait()
		return "Madang", nil
	})

	for range operations {
		next := r.start(t.Context(), `{ siteName }`)
		done.Go(func() { assert.Empty(t, next().Errors) })
	}
	done.Wait()
}
