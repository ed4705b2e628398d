package faults

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	st "madang/e2e/sitetest"
)

func TestConsumersKilledInTheMiddleOfTheirWork(t *testing.T) {
	l := underLoad(t)
	restore := l.redis.delay(300)
	st.Eventually(t, func(t *assert.CollectT) {
		lag, _ := l.Copies("timeline")[0].Metric("madang_consumer_lag")
		assert.Positive(t, lag)
	})
	for _, consumer := range []string{"timeline", "read", "hot", "follow", "like", "comment"} {
		l.Copies(consumer)[0].Kill()
	}
	restore()
	l.Start()
	l.finish()
}

// pages lists queries for a guest, each with the subgraphs that it needs.
func (l *load) pages() map[string][]string {
	article := func(fields string) string { return fmt.Sprintf(`{ article(id: %q) { excerpt %s } }`, l.hot[0], fields) }
	return map[string][]string{
		`{ site { name } }`:                   {"account"},
		`{ hotArticles { nodes { score } } }`: {"hot"},
		article("likeCount commentCount"):     {"read"},
		article("viewCount"):                  {"read", "view"},
		article("viewerHasLiked"):             {"read", "like"},
		article("author { handle }"):          {"read", "account"},
		article("author { followerCount }"):   {"read", "follow"},

		article("comments { nodes { body } }"):          {"read", "comment"},
		article("author { articles { nodes { id } } }"): {"read", "timeline"},
	}
}

func (l *load) assertOnlyItsFieldsFail(subgraph string) {
	for query, needs := range l.pages() {
		page := l.front.Guest().Send(query, nil)
		if !slices.Contains(needs, subgraph) {
			assert.Empty(l.t, page.Get("errors").Raw, "without %s: %s", subgraph, query)
			continue
		}
		assert.Equal(l.t, "UNAVAILABLE", page.Get("errors.0.extensions.code").Str, "without %s: %s", subgraph, query)
		if subgraph != needs[0] {
			assert.Equal(l.t, "hot 0", page.Get("data.article.excerpt").Str, "without %s: %s", subgraph, query)
		}
	}
	status, ready := l.Copies("gateway")[0].Get("8080", "/readyz")
	assert.Equal(l.t, http.StatusOK, status)
	assert.Contains(l.t, ready, "failing: subgraph "+subgraph)
}

func (l *load) awaitAllPages() {
	st.Eventually(l.t, func(t *assert.CollectT) {
		for query := range l.pages() {
			assert.Empty(t, l.front.Guest().Send(query, nil).Get("errors").Raw)
		}
	})
}

func TestEachSubgraphDownAndThenHung(t *testing.T) {
	l := underLoad(t)
	for _, subgraph := range subgraphs {
		if form != "long" && subgraph.Name != "like" {
			continue
		}
		p := l.Copies(subgraph.Name)[0]
		l.awaitAllPages()
		p.Kill()
		l.await(&l.attempts, 30)
		l.assertOnlyItsFieldsFail(subgraph.Name)
		l.Start()

		l.awaitAllPages()
		p.Signal(syscall.SIGSTOP)
		l.await(&l.attempts, 30)
		l.assertOnlyItsFieldsFail(subgraph.Name)
		p.Signal(syscall.SIGCONT)
	}
	l.awaitAllPages()
	l.finish()
}

func TestOneOfTwoCopiesStopped(t *testing.T) {
	l := underLoad(t, "gateway", "read")
	author := l.people[0]
	article := author.Post(l.board, "watched")
	l.halt()
	author.articles["watched"] = true
	l.start()
	watch := func(gateway int) *st.Subscription {
		return l.Front(gateway).Guest().Subscribe(`subscription($id: ID!) { counts: articleCounts(articleIds: [$id]) { likeCount } }`, st.Vars{"id": article})
	}
	like := func(person int) { l.people[person].Ask(st.Like, st.Vars{"id": article}) }

	counts, finishRequest := watch(1), beginRequest(t, l.Front(1).URL)
	counts.Until("data.counts.likeCount", "0")
	l.Copies("gateway")[1].Signal(syscall.SIGTERM)
	require.False(t, counts.Next().Exists(), "the stream just stops, which makes a client reconnect")
	assert.Contains(t, finishRequest(), `"name":"Madang"`)
	l.Copies("gateway")[1].AwaitExit()
	like(1)

	l.Copies("read")[1].Stop()
	counts = watch(0)
	counts.Until("data.counts.likeCount", "1")
	l.Start()
	l.Copies("read")[0].Stop()
	assert.Equal(t, "UNAVAILABLE", counts.Next().Get("errors.0.extensions.code").Str)
	like(2)
	watch(0).Until("data.counts.likeCount", "2")

	l.Start()
	l.finish()
	assert.Zero(t, l.unavailable.Load())
}

// beginRequest returns once the server is waiting for the request's body.
func beginRequest(t *testing.T, url string) (finish func() string) {
	const body = `{"query": "{ site { name } }"}`
	conn, err := new(net.Dialer).DialContext(t.Context(), "tcp", strings.TrimPrefix(url, "http://"))
	require.NoError(t, err)
	t.Cleanup(func() { conn.Close() })
	fmt.Fprintf(conn, "POST /graphql HTTP/1.1\r\nHost: site\r\nContent-Type: application/json\r\nExpect: 100-continue\r\nContent-Length: %d\r\n\r\n", len(body))
	answer := bufio.NewReader(conn)
	goOn, err := answer.ReadString('\n')
	require.NoError(t, err)
	require.Contains(t, goOn, "100 Continue")
	return func() string {
		fmt.Fprint(conn, body)
		rest, err := io.ReadAll(answer)
		require.NoError(t, err)
		return string(rest)
	}
}
