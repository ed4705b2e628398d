package handoff_test

import (
	"context"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"madang/internal/events/handoff"
	"madang/internal/events/stream"
	"madang/internal/rpc"
	"madang/internal/rpc/inprocess"
	"madang/internal/rpc/signing"
	"madang/internal/teststores"
)

var message = stream.Message{Topic: "numbers", Payload: []byte("7")}

func sender(t *testing.T, patience time.Duration, handle stream.Handler[int]) handoff.Sender {
	key, transport := signing.Key("key"), &inprocess.Transport{}
	server := rpc.NewServer(key, teststores.Log(t))
	handoff.Serve(server, stream.Topic[int]{Name: message.Topic, Projector: "read"}, handle)
	transport.Mount("read", server)
	return handoff.Sender{Peers: rpc.NewClient(transport, key), Patience: patience}
}

func TestWriterReturnsOnceTheEventIsApplied(t *testing.T) {
	var applied int
	sender(t, time.Hour, func(_ context.Context, n int) error { applied = n; return nil }).Deliver(t.Context(), "read", message)()
	require.Equal(t, 7, applied)
}

func TestHungProjectorDoesNotHoldTheWriter(t *testing.T) {
	release, returned, applied := make(chan struct{}), make(chan struct{}), make(chan int)
	hung := sender(t, time.Millisecond, func(_ context.Context, n int) error { <-release; applied <- n; return nil })
	go func() {
		hung.Deliver(t.Context(), "read", message)()
		close(returned)
	}()
	teststores.Receive(t, returned)
	close(release)
	require.Equal(t, 7, teststores.Receive(t, applied))
}
