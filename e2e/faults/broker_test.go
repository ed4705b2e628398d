package faults

import (
	"regexp"
	"testing"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	st "madang/e2e/sitetest"
)

func (w *world) jetStream() jetstream.JetStream {
	conn, err := nats.Connect(w.Stores.NATS)
	require.NoError(w.t, err)
	w.t.Cleanup(conn.Close)
	js, err := jetstream.New(conn)
	require.NoError(w.t, err)
	return js
}

// writeWithoutBroker leaves events that are committed and not published.
func (l *load) writeWithoutBroker() {
	failures := l.unavailable.Load()
	servers(l.t, "kill", brokers...)
	l.await(&l.acknowledged, 80)
	l.halt()
	assert.Equal(l.t, failures, l.unavailable.Load(), "writes succeed and reads answer")
	depth, _ := l.Copies("article")[0].Metric("madang_outbox_depth")
	assert.Positive(l.t, depth)
}

func TestBrokerDownAndWritersKilledBetweenCommitAndPublish(t *testing.T) {
	l := underLoad(t)
	l.writeWithoutBroker()
	_, ready := l.Copies("like")[0].Get("8081", "/readyz")
	assert.Equal(t, "failing: nats\n", ready)
	// The other writers live through it.
	l.Copies("article")[0].Kill()
	l.Copies("follow")[0].Kill()

	servers(t, "revive", brokers...)
	l.Start()
	l.check()
}

func TestLeaderOfTheBrokerKilled(t *testing.T) {
	onlyIn(t, "long")
	l := underLoad(t)
	stream, err := l.jetStream().Stream(t.Context(), l.Stores.Namespace+"_article_changed")
	require.NoError(t, err)
	leader := stream.CachedInfo().Cluster.Leader
	servers(t, "kill", leader)
	defer servers(t, "revive", leader)
	l.await(&l.acknowledged, 100)
	l.finish() // On the two that are left.
	assert.Zero(t, l.unavailable.Load())
	assert.NotContains(t, l.Copies("timeline")[0].Log(), "has lost events")
}

func TestBrokerWipedWithEventsInFlight(t *testing.T) {
	onlyIn(t, "long")
	l := underLoad(t)
	for _, consumer := range []string{"timeline", "hot"} {
		l.Copies(consumer)[0].Kill()
	}
	l.await(&l.acknowledged, 80)
	l.halt()
	st.Eventually(t, func(t *assert.CollectT) {
		depth, known := l.Copies("article")[0].Metric("madang_outbox_depth")
		assert.True(t, known && depth == 0)
	})
	servers(t, "stop", brokers...)
	servers(t, "start", brokers...)
	l.Start()

	l.start()
	for _, consumer := range []string{"timeline", "hot"} {
		st.Eventually(t, func(t *assert.CollectT) {
			assert.Regexp(t, `derived data is repaired.*differences\W+[1-9]`, l.Copies(consumer)[0].Log())
		})
	}
	l.finish()
}

func TestEventThatNoConsumerCanHandle(t *testing.T) {
	l := underLoad(t)
	_, err := l.jetStream().Publish(t.Context(), l.Stores.Namespace+".events.views_changed.x", []byte("not JSON"))
	require.NoError(t, err)
	parked := func() (number string) {
		st.Eventually(t, func(t *assert.CollectT) {
			count, _ := l.Copies("hot")[0].Metric("madang_parked_events")
			assert.EqualValues(t, 1, count)
		})
		list, _ := l.Run("parked")
		// On a busy machine, warnings of slow queries come with the list.
		found := regexp.MustCompile(`(?m)^(\d+)\t\S+\tviews_changed\thot\t"invalid character.*\nParked: 1$`).FindStringSubmatch(list)
		require.NotNil(t, found, list)
		return found[1]
	}
	first := parked()
	l.await(&l.acknowledged, 40)

	output, _ := l.Run("parked", "replay")
	assert.Contains(t, output, "Replayed: 1")
	second := parked()
	assert.NotEqual(t, first, second, "it was handled again")
	output, _ = l.Run("parked", "discard", second)
	assert.Contains(t, output, "Discarded: 1")
	l.finish()
}
