package stream

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"golang.org/x/sync/semaphore"

	"madang/internal/fault"
)

const (
	defaultTimeout = 5 * time.Second
	traceHeader    = "traceparent"
)

// Broker is a NATS server or cluster. Only the URL is needed.
type Broker struct {
	URL string
	// Replicas, unless zero, is how many nodes hold each stream.
	Replicas int
	Timeout  time.Duration
}

var errBrokerDown = fault.Outage("the event broker", nats.ErrDisconnected)

// Bus is a process's connection to the broker.
type Bus struct {
	conn      *nats.Conn
	js        jetstream.JetStream
	broker    Broker
	namespace string
	topology  Topology
	log       *slog.Logger

	declaring *semaphore.Weighted
	declared  atomic.Bool
	link      atomic.Pointer[chan struct{}]
}

// Connect reaches the broker and declares the topology. From then on it reconnects for ever.
func Connect(ctx context.Context, broker Broker, namespace string, topology Topology, log *slog.Logger, options ...nats.Option) (*Bus, error) {
	broker.Timeout = cmp.Or(broker.Timeout, defaultTimeout)
	b := &Bus{broker: broker, namespace: namespace, topology: topology, log: log, declaring: semaphore.NewWeighted(1)}
	b.link.Store(new(make(chan struct{})))
	conn, err := nats.Connect(broker.URL, append(options,
		nats.Name("madang"),
		nats.MaxReconnects(-1),
		nats.ReconnectWait(250*time.Millisecond),
		nats.PingInterval(broker.Timeout),
		// The outbox is the buffer. A second one here would only hide that the broker is down.
		nats.ReconnectBufSize(-1),
		nats.NoCallbacksAfterClientClose(),
		nats.DisconnectErrHandler(func(_ *nats.Conn, err error) {
			log.Warn("lost the event broker; events wait in the outboxes", "error", err)
			b.interrupt()
		}),
		nats.ReconnectHandler(func(*nats.Conn) {
			log.Info("the event broker is back")
			b.interrupt()
		}),
		nats.ErrorHandler(func(_ *nats.Conn, _ *nats.Subscription, err error) {
			log.Warn("the event broker reported a problem", "error", err)
			b.interrupt()
		}),
	)...)
	if err != nil {
		return nil, err
	}
	b.conn = conn
	if b.js, err = jetstream.New(conn, jetstream.WithPublishAsyncTimeout(broker.Timeout)); err == nil {
		err = b.declare(ctx)
	}
	if err != nil {
		conn.Close()
		return nil, err
	}
	return b, nil
}

// Close sends what is buffered, acknowledgements included, and disconnects.
func (b *Bus) Close() { b.conn.Close() }

// Up reports whether the broker is connected.
func (b *Bus) Up() bool { return b.conn.IsConnected() }

// Publish stores messages in their streams. It returns those that the broker confirmed, and an
// error if that is not all of them.
func (b *Bus) Publish(ctx context.Context, messages []Message) (stored []Message, err error) {
	if err := b.declare(ctx); err != nil {
		return nil, err
	}
	var failure error
	receipts := make([]jetstream.PubAckFuture, 0, len(messages))
	for _, m := range messages {
		message := &nats.Msg{Subject: b.subject("events", m.Topic, m.Shard.String()), Data: m.Payload, Header: nats.Header{traceHeader: {m.Trace}}}
		receipt, err := b.js.PublishMsgAsync(message, jetstream.WithMsgID(m.ID.String()))
		receipts = append(receipts, receipt)
		if err != nil {
			failure = err
		}
	}
	for i, receipt := range receipts {
		if receipt == nil {
			continue
		}
		select {
		case <-receipt.Ok():
			stored = append(stored, messages[i])
		case failure = <-receipt.Err():
		case <-ctx.Done():
			return stored, ctx.Err()
		}
	}
	if errors.Is(failure, jetstream.ErrNoStreamResponse) || errors.Is(failure, jetstream.ErrAsyncPublishTimeout) {
		b.declared.Store(false)
	}
	if failure != nil {
		return stored, fmt.Errorf("publish: %w", failure)
	}
	return stored, nil
}

func (b *Bus) subject(tokens ...string) string {
	return b.namespace + "." + strings.Join(tokens, ".")
}
