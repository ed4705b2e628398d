package live_test

import (
	"io"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"madang/internal/batch"
	"madang/internal/events/live"
	"madang/internal/fault"
	"madang/internal/teststores"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m, goleak.IgnoreCurrent()) }

const many = 500

type fixture struct {
	*live.Hub[int, int]
	feeds   []*live.Feed[int, int]
	stopped chan int
}

func start() *fixture {
	f := &fixture{stopped: make(chan int, many)}
	f.Hub = live.NewHub(func(feed *live.Feed[int, int]) (func(), error) {
		f.feeds = append(f.feeds, feed)
		return func() { f.stopped <- feed.Key }, nil
	})
	return f
}

func (f *fixture) follow(t *testing.T, keys ...int) *live.Subscription[int] {
	subscription, err := f.Subscribe(t.Context(), func(n int) (int, live.Verdict) { return n, live.Send }, keys...)
	require.NoError(t, err)
	return subscription
}

func TestSubscribersShareOneSourceThatStopsAfterTheLast(t *testing.T) {
	f := start()
	t.Run("subscribed", func(t *testing.T) {
		subscriptions := batch.Map(make([]int, many), func(int) *live.Subscription[int] { return f.follow(t, 1) })
		require.Len(t, f.feeds, 1)
		f.feeds[0].Send(7)
		for _, subscription := range subscriptions {
			require.Equal(t, 7, teststores.Receive(t, subscription.Messages))
		}
		require.Empty(t, f.stopped)
	})
	require.Equal(t, 1, teststores.Receive(t, f.stopped))
}

func TestSlowSubscriberIsDroppedAndTheRestGoOn(t *testing.T) {
	f := start()
	slow, quick := f.follow(t, 1), f.follow(t, 1)
	for n := range many {
		f.feeds[0].Send(n)
		require.Equal(t, n, teststores.Receive(t, quick.Messages))
	}
	require.True(t, fault.Is(slow.Err(), fault.Unavailable))
}

func TestNewcomerIsGreetedByEveryKeyHoweverMany(t *testing.T) {
	f, keys := start(), rand.Perm(many)
	f.follow(t, keys...)
	for _, feed := range f.feeds {
		feed.Set(feed.Key)
	}
	newcomer := f.follow(t, keys...)
	require.NoError(t, newcomer.Err())
	require.Len(t, newcomer.Messages, many)
}

func TestFailedFeedEndsItsSubscribersOtherFeeds(t *testing.T) {
	f := start()
	subscription := f.follow(t, 1, 2, 3)
	f.feeds[0].End(nil)
	require.Len(t, f.stopped, 1)
	f.feeds[1].End(io.EOF)
	require.Len(t, f.stopped, 3)
	require.ErrorIs(t, subscription.Err(), io.EOF)
}

func TestScreenDecidesForItsOwnSubscriberAlone(t *testing.T) {
	f := start()
	all := f.follow(t, 1, 2)
	f.feeds[0].Set(int(live.Leave)) // A newcomer leaves this feed at once, and must still join the next.
	screened, err := f.Subscribe(t.Context(), func(n int) (int, live.Verdict) { return 100 + n, live.Verdict(n) }, 1, 2)
	require.NoError(t, err)
	for _, verdict := range []live.Verdict{live.Skip, live.Send, live.SendAndLeave, live.Send} {
		f.feeds[1].Send(int(verdict))
	}
	var got []int
	for message := range screened.Messages {
		got = append(got, message)
	}
	require.Equal(t, []int{100 + int(live.Send), 100 + int(live.SendAndLeave)}, got)
	require.NoError(t, screened.Err())
	require.Len(t, all.Messages, 5)
}
