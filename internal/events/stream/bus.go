package stream

import (
	"cmp"
	"context"
	"log/slog"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"golang.org/x/sync/semaphore"
)

const defaultTimeout = 5 * time.Second

// Broker is a NATS server or cluster. Only the URL is needed.
type Broker struct {
	URL string
	// Replicas, unless zero, is how many nodes hold each stream.
	Replicas int
	Timeout  time.Duration
	// Bundled names the topics whose backlog may be packed into fewer messages. Watch cannot follow those.
	Bundled []string
}

// Bus is a process's connection to the broker.
type Bus struct {
	broker    Broker
	namespace string
	topology  Topology
	log       *slog.Logger

	// open ends when the bus is closed.
	open   context.Context
	stop   context.CancelFunc
	client atomic.Pointer[jetstream.JetStream]
	// interrupted is the channel that Interrupted returns. Each interruption closes and replaces it.
	interrupted atomic.Pointer[chan struct{}]
	// mu guards the listeners, and is held while the connection is replaced or closed.
	mu        sync.Mutex
	listeners map[*listener]struct{}

	declaring *semaphore.Weighted
	declared  atomic.Bool
	// lostConsumer is a loss that declare has found, and has yet to publish.
	lostConsumer atomic.Pointer[Loss]
	// failedAt is when the broker last failed to store an event.
	failedAt atomic.Pointer[time.Time]
}

// Connect reaches the broker and declares the topology. From then on it reconnects for ever.
func Connect(ctx context.Context, broker Broker, namespace string, topology Topology, log *slog.Logger, options ...nats.Option) (*Bus, error) {
	broker.Timeout = cmp.Or(broker.Timeout, defaultTimeout)
	b := &Bus{
		broker: broker, namespace: namespace, topology: topology, log: log, listeners: map[*listener]struct{}{},
		declaring: semaphore.NewWeighted(1),
	}
	b.open, b.stop = context.WithCancel(context.Background())
	b.interrupted.Store(new(make(chan struct{})))
	if err := b.dial(options); err != nil {
		return nil, err
	}
	err := b.checkMaxPayload()
	if err == nil {
		err = b.declare(ctx)
	}
	if err != nil {
		b.Close()
		return nil, err
	}
	return b, nil
}

func (b *Bus) subject(tokens ...string) string {
	return b.namespace + "." + strings.Join(tokens, ".")
}
