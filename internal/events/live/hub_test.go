package live_test

import (
	"context"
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

func waiting(subscription *live.Subscription[int]) (messages []int) {
	for message, ok := subscription.Take(); ok; message, ok = subscription.Take() {
		messages = append(messages, message)
	}
	return messages
}

func TestSubscribersShareOneSourceThatStopsAfterTheLast(t *testing.T) {
	f := start()
	t.Run("subscribed", func(t *testing.T) {
		subscriptions := batch.Map(make([]int, many), func(int) *live.Subscription[int] { return f.follow(t, 1) })
		require.Len(t, f.feeds, 1)
		f.feeds[0].Send(7)
		for _, subscription := range subscriptions {
			require.Equal(t, []int{7}, waiting(subscription))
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
		require.Equal(t, []int{n}, waiting(quick))
	}
	require.True(t, fault.Is(slow.Err(), fault.Unavailable))
	require.Len(t, waiting(slow), 257, "the backlog, and a greeting from its one key")
}

func TestNewcomerIsGreetedByEveryKeyHoweverMany(t *testing.T) {
	f, keys := start(), rand.Perm(many)
	f.follow(t, keys...)
	for _, feed := range f.feeds {
		feed.Set(feed.Key)
	}
	newcomer := f.follow(t, keys...)
	require.NoError(t, newcomer.Err())
	require.Len(t, waiting(newcomer), many)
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
	require.Equal(t, []int{100 + int(live.Send), 100 + int(live.SendAndLeave)}, waiting(screened))
	require.False(t, screened.Idle(), "it has ended")
	require.NoError(t, screened.Err())
	require.Len(t, waiting(all), 5)
}

func TestSubscriberIsWokenForEachMessageAndWhenItsContextEnds(t *testing.T) {
	f, woken := start(), make(chan bool, 1)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	subscription, err := f.Subscribe(ctx, func(n int) (int, live.Verdict) { return n, live.Send }, 1)
	require.NoError(t, err)
	subscription.Notify(func() { woken <- true })

	for n := range 2 {
		require.True(t, subscription.Idle())
		f.feeds[0].Send(n)
		teststores.Receive(t, woken)
		require.False(t, subscription.Idle())
		require.Equal(t, []int{n}, waiting(subscription))
	}
	cancel()

	teststores.Receive(t, woken)
	require.False(t, subscription.Idle())
	require.Empty(t, waiting(subscription))
}
