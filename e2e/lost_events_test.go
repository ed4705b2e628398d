package e2e

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"madang/contract/event"
	st "madang/e2e/sitetest"
	"madang/internal/teststores"
)

func TestEventsThatAPowerCutTakesFromTheBrokerAreMadeGood(t *testing.T) {
	t.Parallel()
	broker := teststores.StartBroker(t)
	s := startWithDerivedData(t, "--nats", broker.URL)
	late := s.SignUp("late")
	s.Settle()
	cutPower := broker.Snapshot()
	s.Settle()

	// From here on the broker acknowledges events, and hands none to a consumer.
	ctx, operator := t.Context(), broker.Operator()
	for _, topic := range s.Bus.Topics() {
		held, err := operator.Stream(ctx, s.Stores.Namespace+"_"+topic)
		require.NoError(t, err)
		for name := range held.ConsumerNames(ctx).Name() {
			_, err := held.PauseConsumer(ctx, name, time.Now().Add(time.Hour))
			require.NoError(t, err)
		}
	}
	for _, topic := range []string{event.ArticleChanged.Name, event.LikesChanged.Name} {
		s.Answer("read/internal/apply_"+topic, "{}")
	}
	second := s.author.Post(s.board, "second")
	s.fan.Ask(st.Like, st.Vars{"id": second})
	s.fan.Ask(st.Follow, st.Vars{"id": s.author.ID})
	late.Post(s.board, "late")
	s.reader.Ask(st.Follow, st.Vars{"id": late.ID})
	s.author.Ask(st.DeleteArticle, st.Vars{"id": s.doomed})
	st.Eventually(t, func(t *assert.CollectT) {
		assert.Zero(t, s.Rows("article", "outbox")+s.Rows("like", "outbox")+s.Rows("follow", "outbox"))
	})
	require.Equal(t, `["doomed","first"]`, gjson.Get(s.answers(), "user.articles.nodes.#.body").Raw)
	require.NotContains(t, s.Logged(), "has lost events")

	cutPower()
	st.Eventually(t, func(t *assert.CollectT) { assert.Contains(t, s.Logged(), "the event broker has lost events") })
	s.Settle()
	assert.Empty(t, s.runChecks(false))
	seen := gjson.Parse(s.answers())
	assert.Equal(t, `["late","second","famous","first"]`, seen.Get("homeTimeline.nodes.#.body").Raw)
	assert.Equal(t, `[0,1,0,0,2]`, seen.Get("board.articles.nodes.#.likeCount").Raw)
	assert.Equal(t, `["second","first"]`, seen.Get("user.articles.nodes.#.body").Raw)
	assert.Equal(t, `["first","second"]`, seen.Get("hotArticles.nodes.#.article.body").Raw)
	assert.EqualValues(t, 2, seen.Get("user.followerCount").Int())
}
