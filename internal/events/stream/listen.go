package stream

import (
	"context"
	"encoding/json"

	"github.com/nats-io/nats.go"

	"madang/internal/fault"
	"madang/internal/ids"
	"madang/internal/panics"
)

// Signal is a kind of announcement: something about an ID has changed, so look again.
type Signal string

// Announce tells every process that is listening now. It is not stored, and may be lost; listeners
// make up for that when Interrupted fires.
func (b *Bus) Announce(signal Signal, about ids.ID) {
	_ = b.conn().Publish(b.subject("signals", string(signal), about.String()), nil)
}

// Listen calls heard, which must not block, for each announcement about an ID.
func (b *Bus) Listen(signal Signal, about ids.ID, heard func()) (stop func(), err error) {
	return b.subscribe(b.subject("signals", string(signal), about.String()), func(*nats.Msg) { heard() })
}

// Watch calls seen, which must not block, for each event of one shard as it is published. It does not consume
// them.
func Watch[T any](b *Bus, topic Topic[T], shard ids.ID, seen func(T)) (stop func(), err error) {
	return watch(b, topic, shard.String(), seen)
}

// WatchAll is Watch for every shard.
func WatchAll[T any](b *Bus, topic Topic[T], seen func(T)) (stop func(), err error) {
	return watch(b, topic, "*", seen)
}

func watch[T any](b *Bus, topic Topic[T], shard string, seen func(T)) (stop func(), err error) {
	return b.subscribe(b.subject("events", topic.Name, shard), func(message *nats.Msg) {
		// Skip an event that does not decode. Its consumers will park it.
		var event T
		if json.Unmarshal(message.Data, &event) == nil {
			seen(event)
		}
	})
}

// listener is a subscription that outlives a connection.
type listener struct {
	subject string
	handle  nats.MsgHandler
	current *nats.Subscription
}

func (l *listener) subscribe(conn *nats.Conn) (err error) {
	l.current, err = conn.Subscribe(l.subject, l.handle)
	return err
}

func (b *Bus) subscribe(subject string, handle nats.MsgHandler) (stop func(), err error) {
	l := &listener{subject: subject, handle: func(message *nats.Msg) {
		if err := panics.Log(context.Background(), b.log, "listen to "+subject, func() { handle(message) }); err != nil {
			b.interrupt()
		}
	}}
	b.mu.Lock()
	defer b.mu.Unlock()
	if err := l.subscribe(b.conn()); err != nil {
		return nil, fault.Outage("the event broker", err)
	}
	b.listeners[l] = struct{}{}
	return func() {
		b.mu.Lock()
		defer b.mu.Unlock()
		delete(b.listeners, l)
		_ = l.current.Unsubscribe()
	}, nil
}

// Sync returns once the broker has registered every Listen and Watch so far.
func (b *Bus) Sync(ctx context.Context) error {
	if !b.Up() {
		return errBrokerDown
	}
	ctx, cancel := context.WithTimeout(ctx, b.broker.Timeout)
	defer cancel()
	if err := b.conn().FlushWithContext(ctx); err != nil {
		return fault.Outage("the event broker", err)
	}
	return nil
}

// Interrupted is closed the next time that listeners may have missed something: when the link to
// the broker drops, comes back or overflows, or one of them panics.
func (b *Bus) Interrupted() <-chan struct{} { return *b.interrupted.Load() }

func (b *Bus) interrupt() { close(*b.interrupted.Swap(new(make(chan struct{})))) }
