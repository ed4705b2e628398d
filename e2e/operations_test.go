package e2e

import (
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	st "madang/e2e/sitetest"
)

func TestLogIsQuietUntilSomethingIsSlowAndThenNamesTheRequest(t *testing.T) {
	t.Parallel()
	site := st.Start(t)
	site.Admin().Post(site.General(), "hello")
	site.Settle()
	assert.Empty(t, site.Logged())

	site.Restart("--slow=1ns")
	id := site.Request(http.MethodPost, "/graphql", `{"query": "{ secret: user(handle: \"secret\") { id } }"}`).Header.Get("X-Request-Id")
	require.Len(t, id, 32)
	lines := strings.Join(regexp.MustCompile(`.*request=`+id).FindAllString(site.Logged(), -1), "\n")
	assert.Regexp(t, `msg="slow query" subgraph=account statement="SELECT .* FROM .users.`, lines)
	assert.Contains(t, lines, `msg="slow operation" kind=query fields=[user] code=OK`)
	assert.NotContains(t, site.Logged(), "secret")
}

func TestReadinessNamesWhatIsFailing(t *testing.T) {
	t.Parallel()
	site := st.Start(t)
	says := func(want string) {
		st.Eventually(t, func(t *assert.CollectT) {
			ready := site.Request(http.MethodGet, "/readyz", "")
			assert.Equal(t, http.StatusOK, ready.Status)
			assert.Equal(t, want, ready.Text)
		})
	}
	says("ok\n")
	restore := site.TakeRedisDown()
	says("failing: redis\n")
	restore()
	says("ok\n")
}

func TestOperationsPastTheLimitAreRefusedUntilThereIsRoom(t *testing.T) {
	t.Parallel()
	site := st.Start(t, "--max-running=1")
	const query = `{ site { name } }`
	held, release := site.HoldAnswer("account/graphql")
	first := make(chan string)
	go func() { first <- site.Guest().Refusal(query, nil) }()
	<-held

	st.Together(20, func(int) {
		refused := site.Guest().Send(query, nil).Get("errors.0")
		assert.Contains(t, refused.Get("message").Str, "--max-running")
		assert.JSONEq(t, `{"code":"UNAVAILABLE","reason":"BUSY","retryAfterSeconds":1}`, refused.Get("extensions").Raw)
	})
	assert.Contains(t, site.Guest().Subscribe(query, nil).Next().Raw, "--max-running", "over an event stream too")

	release()
	<-first
	site.Guest().Ask(query, nil)
}
