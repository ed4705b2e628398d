package stream_test

import (
	"errors"
	"io"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"madang/internal/events/stream"
	"madang/internal/fault"
	"madang/internal/teststores"
)

func TestBacklogTravelsInBundlesAndEachEventStillHasItsOwnFate(t *testing.T) {
	t.Parallel()
	const events, bad, delayed = 80, 7, 40
	broker := stream.Broker{URL: teststores.StartBroker(t).URL, Bundled: []string{numbers.Name}}
	bus, err := stream.Connect(t.Context(), broker, "site", stream.Topology{numbers.Name: {"early"}}, teststores.Log(t))
	require.NoError(t, err)
	t.Cleanup(bus.Close)
	var backlog []stream.Message
	for n := range events {
		backlog = append(backlog, message(n+1))
	}
	publish(t, bus, backlog...)
	reaches(t, bus.Backlog, 5)

	var outageIsOver, isMended atomic.Bool
	handled := consume(t, bus, "early", func(n int) error {
		switch {
		case n == bad && !isMended.Load():
			return errors.New("a bug")
		case n == delayed && !outageIsOver.Swap(true):
			return fault.Outage("a shard", io.EOF)
		}
		return nil
	})
	for seen := map[int]bool{}; len(seen) < events-1; {
		seen[teststores.Receive(t, handled)] = true
	}
	reaches(t, bus.Backlog, 0)
	reaches(t, bus.Parked, 1)
	for len(handled) > 0 {
		<-handled
	}

	isMended.Store(true)
	require.NoError(t, bus.ReviewParked(t.Context(), stream.Replay, nil, func(stream.ParkedEvent) {}))
	assert.Equal(t, bad, teststores.Receive(t, handled))
}
