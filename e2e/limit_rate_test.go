package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	st "madang/e2e/sitetest"
)

func TestEachKindOfWriteHasARateThatGatewaysShare(t *testing.T) {
	t.Parallel()
	first, second := st.StartPair(t, "--rate-limits=true",
		"--rate-posts=2/1h", "--rate-comments=2/1h", "--rate-likes=2/1h", "--rate-follows=2/1h", "--rate-mutations=2/1h")
	ann, bob := first.SignUp("ann"), first.SignUp("bob")
	board := first.General()
	article := bob.Post(board, "text")

	for flag, write := range map[string]struct {
		query string
		vars  st.Vars
	}{
		"--rate-posts":     {st.CreateArticle, st.Vars{"input": st.Vars{"boardId": board, "body": "text"}}},
		"--rate-comments":  {st.CreateComment, st.Vars{"input": st.Vars{"articleId": article, "body": "text"}}},
		"--rate-likes":     {st.Like, st.Vars{"id": article}},
		"--rate-follows":   {st.Follow, st.Vars{"id": bob.ID}},
		"--rate-mutations": {st.View, st.Vars{"id": article}},
	} {
		ann.Ask(write.query, write.vars)
		ann.On(second).Ask(write.query, write.vars)
		refusal := ann.Send(write.query, write.vars).Get("errors.0")
		assert.Contains(t, refusal.Get("message").Str, flag)
		assert.JSONEq(t, `{"code": "RATE_LIMITED", "reason": "TOO_OFTEN", "retryAfterSeconds": 1800}`, refusal.Get("extensions").Raw)
	}

	bob.Post(board, "each user has their own")
	first.Clock.Advance(30 * time.Minute)
	ann.Post(board, "it comes back")
}

func TestSignInsAreLimitedForEachHandleHoweverItIsSpelt(t *testing.T) {
	t.Parallel()
	site := st.Start(t, "--rate-limits=true", "--rate-handle-sign-ins=4/1h")
	site.SignUp("Café")
	signIn := func(host int, handle, password string) string {
		return site.GuestAt(fmt.Sprint("192.0.2.", host)).Refusal(st.SignIn, st.Vars{"handle": handle, "password": password})
	}

	assert.Equal(t, "UNAUTHENTICATED", signIn(1, "CAFÉ", "a wrong guess"))
	assert.Equal(t, "UNAUTHENTICATED", signIn(1, "ｃａｆé", "a wrong guess"))
	for range 5 {
		assert.Equal(t, "RATE_LIMITED", signIn(1, "café", "a wrong guess"))
	}
	assert.Empty(t, signIn(2, "Café", st.Password), "one stranger cannot keep the owner out")
	assert.Equal(t, "UNAUTHENTICATED", signIn(3, " cafe\u0301 ", "a wrong guess"))
	assert.Equal(t, "RATE_LIMITED", signIn(4, "café", "a wrong guess"))
}

func TestSignUpsAndSignInsAreLimitedForEachAddressEvenWithRedisDown(t *testing.T) {
	t.Parallel()
	site := st.Start(t, "--rate-limits=true", "--rate-sign-ins=1/1h", "--rate-sign-ups=1/1h")
	ann := site.SignUp("ann")
	defer site.TakeRedisDown()()
	bob := st.Vars{"input": st.Vars{"handle": "bob", "password": st.Password}}

	assert.Equal(t, "RATE_LIMITED", ann.Refusal(st.SignUp, bob))
	assert.Empty(t, site.GuestAt("192.0.2.1").Refusal(st.SignUp, bob))
	site.SignIn("bob")
	assert.Equal(t, "RATE_LIMITED", ann.Refusal(`mutation { changePassword(currentPassword: "a", newPassword: "b") { __typename } }`, nil))
}

func TestSpentQueryCostSaysWhenToRetry(t *testing.T) {
	t.Parallel()
	site := st.Start(t, "--rate-limits=true", "--rate-query-cost=2/1m")
	site.General()

	request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, site.URL+"/graphql", strings.NewReader(`{"query": "{ site { name } }"}`))
	require.NoError(t, err)
	request.Header = http.Header{"Content-Type": {"application/json"}, "Accept": {"application/graphql-response+json"}}
	request.Close = true
	response, err := http.DefaultClient.Do(request)
	require.NoError(t, err)
	defer response.Body.Close()

	assert.Equal(t, http.StatusTooManyRequests, response.StatusCode)
	assert.Equal(t, "60", response.Header.Get("Retry-After"))
}
