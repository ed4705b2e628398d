package engine_test

import (
	"errors"
	"io"
	"log/slog"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/vektah/gqlparser/v2/gqlerror"

	"madang/gateway/engine"
	"madang/internal/clock"
)

func newPage(t *testing.T, options ...func(*engine.Config)) *rig {
	t.Helper()
	r := newForum(t, options...)
	r.Set("Query.articles", []any{"1", "2"})
	r.Set("Article.author", "ann")
	r.Set("Article.liked", true)
	return r
}

func TestBrokenSubgraphCostsOnlyItsOwnFields(t *testing.T) {
	says := func(body string) http.HandlerFunc {
		return func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, body) }
	}
	for name, broken := range map[string]http.HandlerFunc{
		"fails":            func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusBadGateway) },
		"hangs up":         func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) },
		"is not JSON":      says(`<html>`),
		"says nothing":     says(`{}`),
		"is a slot short":  says(`{"data":{"_entities":[{"liked":true}]}}`),
		"omits the field":  says(`{"data":{"_entities":[{},{}]}}`),
		"has a null error": says(`{"errors":[null]}`),
	} {
		t.Run(name, func(t *testing.T) {
			r := newPage(t)
			r.Replace("like", broken)

			expect(t, r.run(`{ page: articles { mine: liked author { bio } } }`),
				`{"page":[{"mine":null,"author":{"bio":"bio of ann"}},{"mine":null,"author":{"bio":"bio of ann"}}]}`,
				"UNAVAILABLE page[0].mine", "UNAVAILABLE page[1].mine")
		})
	}
}

func TestAnswerOverTheLimitIsTooCostlyAndNoOutage(t *testing.T) {
	r := newPage(t, func(c *engine.Config) { c.MaxResponseBytes = 2000 })
	r.Answer("like", `{"data":{"_entities":[{"liked":true},{"liked":true}]}}`+strings.Repeat(" ", 2000))

	expect(t, r.run(`{ articles { liked } }`), `{"articles":[{"liked":null},{"liked":null}]}`,
		"QUERY_TOO_COSTLY articles[0].liked", "QUERY_TOO_COSTLY articles[1].liked")
}

func TestOutageIsLoggedNowAndThenWithACount(t *testing.T) {
	var log strings.Builder
	now := clock.NewManual(time.Now())
	r := newForum(t, func(c *engine.Config) { c.Log, c.Now = slog.New(slog.NewTextHandler(&log, nil)), now.Now })
	r.Answer("account", `{"token": "secret"`)

	for range 5 {
		r.run(`{ siteName }`)
	}
	now.Advance(time.Minute)
	r.run(`{ siteName }`)

	assert.Equal(t, 2, strings.Count(log.String(), "\n"))
	assert.Contains(t, log.String(), "unlogged=4")
	assert.NotContains(t, log.String(), "secret")
}

func TestSilentSubgraphRunsOutOfTime(t *testing.T) {
	r := newForum(t, func(c *engine.Config) { c.FetchTimeout = 20 * time.Millisecond })
	r.Replace("like", func(w http.ResponseWriter, request *http.Request) {
		_ = http.NewResponseController(w).Flush()
		<-request.Context().Done()
	})

	expect(t, r.run(`{ favourites { title } }`), `{"favourites":null}`, "UNAVAILABLE favourites")
}

func TestOutagePropagatesNullsWithOneErrorEach(t *testing.T) {
	r := newPage(t)
	r.Answer("account", ``)

	expect(t, r.run(`{ viewer { id } articles { author { handle role } } }`),
		`{"viewer":null,"articles":[{"author":null},{"author":null}]}`,
		"UNAVAILABLE viewer", "UNAVAILABLE articles[0].author.handle", "UNAVAILABLE articles[1].author.handle")
	expect(t, r.run(`{ articles { id } siteName }`), `null`, "UNAVAILABLE siteName")
}

func TestFailedLookupKeepsItsCodeOnEachField(t *testing.T) {
	r := newPage(t)
	r.Set("like:Article", coded("RATE_LIMITED"))

	expect(t, r.run(`{ articles { id liked } }`), `{"articles":[{"id":"1","liked":null},{"id":"2","liked":null}]}`,
		"RATE_LIMITED articles[0].liked", "RATE_LIMITED articles[1].liked")
}

func TestEntityErrorGetsItsTruePath(t *testing.T) {
	r := newPage(t)
	r.Set("Query.articles", []any{nil, "1", "2", "1"})
	r.Resolve("Article.liked", only("1", coded("FORBIDDEN"), func(string) any { return true }))

	expect(t, r.run(`{ articles { mine: liked } }`), `{"articles":[null,{"mine":null},{"mine":true},{"mine":null}]}`,
		"FORBIDDEN articles[1].mine", "FORBIDDEN articles[3].mine")
}

func TestErrorBeneathANullKeepsItsPathAndIsNotRepeated(t *testing.T) {
	r := newPage(t)
	r.Set("User.handle", coded("CONFLICT"))
	r.Set("Article.related", []any{"2", "3"})
	r.Resolve("Article.body", only("3", coded("FORBIDDEN"), itself))
	r.Set("Query.siteName", coded("INTERNAL"))

	expect(t, r.run(`{ a: article(id: 1) { by: author { name: handle } } }`), `{"a":{"by":null}}`, "CONFLICT a.by.name")
	expect(t, r.run(`{ a: article(id: 1) { more: related(first: 2) { text: body liked } } }`), `{"a":{"more":null}}`, "FORBIDDEN a.more[1].text")
	expect(t, r.run(`{ viewer { id } name: siteName }`), `null`, "INTERNAL name")
}

func TestMissingEntityIsNullAndNotAGhost(t *testing.T) {
	r := newPage(t)
	r.Set("Query.favourites", []any{"1", "2"})
	r.Resolve("read:Article", only("1", nil, itself))

	expect(t, r.run(`{ favourites { id title liked } }`), `{"favourites":[null,{"id":"2","title":"title of 2","liked":true}]}`)
	expect(t, r.run(`{ favourites { body } }`), `{"favourites":[null,{"body":"body of 2"}]}`)
}

func TestMissingEntityIsAnErrorWhereNullIsNotAllowed(t *testing.T) {
	r := newPage(t)
	r.Set("Article.related", []any{"2"})
	r.Set("like:Article", nil)

	expect(t, r.run(`{ article(id: 1) { related { liked } } }`), `{"article":{"related":null}}`, "NOT_FOUND article.related[0]")
}

func TestOmittedKeyFailsOnlyTheFieldsThatNeedIt(t *testing.T) {
	r := newPage(t)
	r.Answer("read", `{"data":{"articles":[{"title":"a","author":{}},{"id":"2","title":"b","author":{"id":"ann"}}]}}`)

	expect(t, r.run(`{ articles { title liked author { bio } } }`),
		`{"articles":[{"title":"a","liked":null,"author":{"bio":null}},{"title":"b","liked":true,"author":{"bio":"bio of ann"}}]}`,
		"UNAVAILABLE articles[0].liked", "UNAVAILABLE articles[0].author.bio")
}

func TestErrorsShowOnlyWhatIsMeantForClients(t *testing.T) {
	r := newForum(t)
	r.Set("Query.viewer", &gqlerror.Error{Message: "slow down", Extensions: Map{
		"code": "RATE_LIMITED", "reason": "TOO_MANY_OPEN", "limit": 2, "field": "handle", "retryAfterSeconds": 3, "stack": "secret", "sql": "secret",
	}})
	r.Set("Query.stats", errors.New("secret"))

	assert.JSONEq(t, `[
		{"message": "slow down", "path": ["viewer"], "extensions": {"code": "RATE_LIMITED", "reason": "TOO_MANY_OPEN", "limit": 2, "field": "handle", "retryAfterSeconds": 3}},
		{"message": "something went wrong on the server", "path": ["stats"], "extensions": {"code": "INTERNAL", "reason": "BUG"}}
	]`, toJSON(t, r.run(`{ viewer { id } stats { users } }`).Errors))
}
