package stream_test

import (
	"context"
	"testing"
	"time"

	"github.com/nats-io/nats.go/jetstream"
	"github.com/stretchr/testify/require"

	"madang/internal/events/stream"
	"madang/internal/teststores"
)

var repairedTopology = stream.Topology{numbers.Name: {"early"}, stream.Lost.Name: {"early"}}

func TestDeletedConsumerIsALossAndAnAddedOneIsNot(t *testing.T) {
	t.Parallel()
	broker := teststores.StartBroker(t)
	losses := func(bus *stream.Bus) func(context.Context) (uint64, error) {
		return func(ctx context.Context) (uint64, error) { return bus.LastSequence(ctx, stream.Lost.Name) }
	}
	publish(t, storesOn(broker).OpenBus(t, repairedTopology), message(1))
	bus := storesOn(broker).OpenBus(t, stream.Topology{numbers.Name: {"early", "added"}, stream.Lost.Name: {"early"}})
	reaches(t, losses(bus), 0)

	handled := consume(t, bus, "early", accept)
	teststores.Receive(t, handled)
	operator := broker.Operator()
	require.NoError(t, operator.DeleteConsumer(t.Context(), "site_numbers", "early"))
	reaches(t, losses(bus), 1)
	_, err := operator.Consumer(t.Context(), "site_numbers", "early")
	require.NotErrorIs(t, err, jetstream.ErrConsumerNotFound)
}

func TestBrokerWhoseJetStreamHasStoppedFailsItsPing(t *testing.T) {
	t.Parallel()
	broker := teststores.StartBroker(t)
	bus := storesOn(broker).OpenBus(t, topology)
	require.NoError(t, bus.Ping(t.Context()))
	require.NoError(t, broker.Server().ShutdownJetStream())
	require.NoError(t, bus.Sync(t.Context()))
	ctx, cancel := context.WithTimeout(t.Context(), time.Second)
	defer cancel()
	require.Error(t, bus.Ping(ctx))
}
