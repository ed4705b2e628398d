package faults

import (
	"net/http"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	st "madang/e2e/sitetest"
	"madang/internal/teststores"
)

const guestPage = `{ board(slug: "general") { articles(first: 30) { nodes { excerpt author { handle } likeCount commentCount } } } }`

func TestRedisFlushedAndRestarted(t *testing.T) {
	l := underLoad(t)
	cache := l.Stores.OpenRedis(t)
	for range 3 {
		require.NoError(t, cache.FlushAll(t.Context()).Err())
		l.await(&l.acknowledged, 20)
	}
	assert.Zero(t, l.unavailable.Load())
	servers(t, "kill", "redis")
	servers(t, "revive", "redis")
	l.finish()

	calls := func() float64 {
		made, _ := l.Copies("article")[0].Metric("madang_subgraph_request_seconds_count", `kind="call"`)
		return made
	}
	require.NoError(t, cache.FlushAll(t.Context()).Err())
	before := calls()
	st.Together(100, func(int) { l.front.Guest().Ask(guestPage, nil) })
	// The slug, the board, the window and the articles. Readers who race may split a page between them.
	assert.LessOrEqual(t, calls()-before, 10.0, "calls to the owner for 100 readers")
}

// writeWithoutRedis leaves events that will be delivered again in no particular order.
func (l *load) writeWithoutRedis() (restore func()) {
	restore = l.redis.cut()
	l.await(&l.acknowledged, 150)
	l.halt()
	return restore
}

func TestRedisDown(t *testing.T) {
	l := underLoad(t)
	restore := l.writeWithoutRedis()
	status, ready := l.Copies("gateway")[0].Get("8080", "/readyz")
	assert.Equal(t, http.StatusOK, status)
	assert.Equal(t, "failing: redis\n", ready)
	assert.Empty(t, l.differences(), "the owners answer")
	st.Together(100, func(int) { l.front.Guest().Ask(guestPage, nil) })
	var connections int
	require.NoError(t, l.Stores.Database(t, "like").QueryRowContext(t.Context(),
		"SELECT COUNT(*) FROM information_schema.processlist WHERE db = ?", l.Stores.Namespace+"_article").Scan(&connections))
	assert.LessOrEqual(t, connections, 16+1, "the pool, and one for pings")
	restore()
	l.check()
}

func TestMySQLKilled(t *testing.T) {
	l := underLoad(t)
	article := `query($id: ID!) { article(id: $id) { body author { handle } likeCount commentCount viewCount } }`
	id := st.Vars{"id": l.hot[0]}
	l.front.Guest().Ask(article, id)
	servers(t, "kill", "mysql")
	l.await(&l.attempts, 50)

	l.front.Guest().Ask(article, id)
	assert.Equal(t, "UNAVAILABLE", l.people[0].Refusal(st.CreateArticle, st.Vars{"input": st.Vars{"boardId": l.board, "body": "refused"}}))
	status, ready := l.Copies("like")[0].Get("8081", "/readyz")
	assert.Equal(t, http.StatusServiceUnavailable, status)
	assert.Equal(t, "failing: database of like\n", ready)

	servers(t, "revive", "mysql")
	l.finish()
}

func TestConnectionsToMySQLCutWhileAnswersAreOnTheirWay(t *testing.T) {
	onlyIn(t, "long")
	l := underLoad(t)
	restore := l.mysql.delay(30)
	for range 8 {
		l.await(&l.acknowledged, 6)
		l.mysql.cut()()
	}
	restore()
	l.finish()
	assert.Positive(t, l.unavailable.Load())
}

func TestStoresGoSilent(t *testing.T) {
	onlyIn(t, "long")
	l := underLoad(t)
	for name, store := range map[string]link{"Redis": l.redis, "MySQL": l.mysql} {
		l.awaitAllPages()
		restore := store.delay(600_000)
		l.await(&l.attempts, 200) // At a timeout each, these would take minutes.
		assert.Equal(t, "hot 0", l.front.Guest().Ask(`query($id: ID!) { article(id: $id) { excerpt } }`, st.Vars{"id": l.hot[0]}).Get("article.excerpt").Str, name)
		restore()
	}
	l.finish()
}

func TestOneOfThreeCassandraNodesDown(t *testing.T) {
	onlyIn(t, "long")
	ring := []string{"cassandra-1", "cassandra-2", "cassandra-3"}
	servers(t, "start", ring...)
	defer servers(t, "stop", ring...)
	stores := teststores.New(t)
	stores.Cassandra = regexp.MustCompile(`127[\d.:]+`).FindString(servers(t, "env", ring[0]))
	w := plan(t, stores)
	w.Variables = append(w.Variables, "MADANG_CASSANDRA_REPLICATION=3", "MADANG_CASSANDRA_CONSISTENCY=QUORUM")
	l := w.open().warm()

	failures := l.unavailable.Load()
	servers(t, "kill", ring[1])
	for range 3 {
		stores.Wipe(t, stores.OpenRedis(t)) // So that timelines are read from the store.
		l.await(&l.acknowledged, 40)
	}
	l.finish()
	assert.Equal(t, failures, l.unavailable.Load())
}
