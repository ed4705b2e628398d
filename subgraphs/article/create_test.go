package article_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"madang/contract/event"
	"madang/internal/apitest"
	"madang/subgraphs/internal/hosttest"
)

func TestIdempotencyKeyHoldsForOneUserBoardAndDay(t *testing.T) {
	t.Parallel()
	f := start(t)
	keyed := func(board, body string) vars { return vars{"boardId": board, "body": body, "idempotencyKey": "key"} }
	draft := keyed(f.general, "hello")

	posted := make([]string, 10)
	apitest.Together(10, func(i int) { posted[i] = create(f.admin, draft) })
	first := posted[0]
	assert.Equal(t, []string{first}, slices.Compact(posted))
	assert.Equal(t, "CONFLICT", f.admin.Refusal(createArticle, vars{"input": keyed(f.general, "other content")}))
	assert.Equal(t, 1, f.count(f.general))
	assert.Len(t, hosttest.Published(f.Host, event.ArticleChanged), 1)

	assert.NotEqual(t, first, create(f.Member(), draft))
	assert.NotEqual(t, first, create(f.admin, keyed(f.newBoard("other"), "hello")))

	f.Clock.Advance(24*time.Hour - time.Second)
	assert.Equal(t, first, create(f.admin, draft))
	f.Clock.Advance(time.Hour)
	second := create(f.admin, draft)
	assert.NotEqual(t, first, second)

	f.admin.Ask(deleteArticle, vars{"id": second})
	assert.Equal(t, "NOT_FOUND", f.admin.Refusal(createArticle, vars{"input": draft}), "a late retry must not post it again")
}

func TestPostsThatShareATransactionEachGetTheirOwnAnswer(t *testing.T) {
	t.Parallel()
	f := start(t)
	users := []*hosttest.User{f.Member(), f.Member(), f.Member(), f.Member()}
	users[0].Banned = true
	create(users[1], vars{"boardId": f.general, "body": "first", "idempotencyKey": "used"})
	apitest.Together(60, func(i int) {
		input := vars{"boardId": f.general, "body": fmt.Sprint("post ", i)}
		if i%4 == 1 {
			input["idempotencyKey"] = "used"
		}
		answer := users[i%4].Send(`mutation($input: CreateArticleInput!) { it: createArticle(input: $input) { article { body author { id } } } }`, vars{"input": input})
		if assert.Equal(t, []string{"BANNED", "KEY_REUSED", "", ""}[i%4], answer.Get("errors.0.extensions.reason").Str) && i%4 > 1 {
			assert.JSONEq(t, fmt.Sprintf(`{"body":%q,"author":{"id":%q}}`, input["body"], users[i%4].ID), answer.Get("data.it.article").Raw)
		}
	})
	assert.Equal(t, 31, f.count(f.general))
	assert.Len(t, hosttest.Published(f.Host, event.ArticleChanged), 31)
	assert.Equal(t, "31", f.Text("SELECT SUM(articles) FROM spans WHERE shift = 42"))
}
