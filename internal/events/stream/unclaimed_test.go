package stream_test

import (
	"context"
	"testing"

	"github.com/stretchr/testify/require"

	"madang/internal/events/stream"
	"madang/internal/teststores"
)

// busWithRoomFor returns a bus whose stream of numbers holds so many at most.
func busWithRoomFor(t *testing.T, events int64) *stream.Bus {
	broker := teststores.StartBroker(t)
	bus := storesOn(broker).OpenBus(t, stream.Topology{numbers.Name: {"early", "late"}, stream.Lost.Name: {"late"}})
	operator := broker.Operator()
	held, err := operator.Stream(t.Context(), "site_numbers")
	require.NoError(t, err)
	small := held.CachedInfo().Config
	small.MaxMsgs = events
	_, err = operator.UpdateStream(t.Context(), small)
	require.NoError(t, err)
	return bus
}

func lagOf(bus *stream.Bus, topic, consumer string) func(context.Context) (uint64, error) {
	return func(ctx context.Context) (uint64, error) { return bus.Lag(ctx, topic, consumer) }
}

func TestConsumerThatHasNeverRunDoesNotFillTheStream(t *testing.T) {
	t.Parallel()
	bus := busWithRoomFor(t, 10)
	handled := consume(t, bus, "early", accept)
	for n := 1; n <= 24; n++ {
		publish(t, bus, message(n))
		require.Equal(t, n, teststores.Receive(t, handled))
		reaches(t, lagOf(bus, numbers.Name, "early"), 0)
		require.NoError(t, bus.DropUnclaimed(t.Context()))
		reaches(t, lagOf(bus, numbers.Name, "late"), uint64(n%5))
	}

	reaches(t, lagOf(bus, stream.Lost.Name, "late"), 4)
	require.Greater(t, teststores.Receive(t, consume(t, bus, "late", accept)), 20)
}

func TestConsumerThatIsOnlyDownKeepsItsEvents(t *testing.T) {
	t.Parallel()
	bus := busWithRoomFor(t, 10)
	t.Run("while it runs", func(t *testing.T) {
		publish(t, bus, message(1))
		teststores.Receive(t, consume(t, bus, "early", accept))
		reaches(t, lagOf(bus, numbers.Name, "early"), 0)
	})
	for n := 2; n <= 9; n++ {
		publish(t, bus, message(n))
	}

	require.NoError(t, bus.DropUnclaimed(t.Context()))

	reaches(t, lagOf(bus, numbers.Name, "early"), 8)
	// Dropping the other's would have made no room.
	reaches(t, lagOf(bus, numbers.Name, "late"), 9)
	reaches(t, lagOf(bus, stream.Lost.Name, "late"), 0)
}
