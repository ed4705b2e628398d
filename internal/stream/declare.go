package stream

import (
	"context"
	"fmt"
	"time"

	"github.com/nats-io/nats.go/jetstream"
)

const (
	// A full stream refuses new events, which then wait in their outbox. None is dropped.
	maxBacklog = 10_000_000
	maxParked  = 100_000

	parked = "parked"
	// ackWait is how long the events that a killed process held stay unhandled.
	ackWait = handlerTimeout + 2*time.Second
)

// declare makes a stream for each topic, unless that is known to be done. A stream keeps an event
// until all its consumers have handled it, however long that takes and no longer. So every
// consumer is declared before anything is published, whichever process it runs in.
func (b *Bus) declare(ctx context.Context) error {
	if !b.Up() {
		return errBrokerDown
	}
	b.declaring.Lock()
	defer b.declaring.Unlock()
	if b.declared.Load() {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, 4*brokerTimeout)
	defer cancel()
	if err := b.declareStream(ctx, parked, b.subject(parked, ">"), jetstream.LimitsPolicy, maxParked); err != nil {
		return err
	}
	for topic, consumers := range b.topology {
		if err := b.declareStream(ctx, topic, b.subject("events", topic, "*"), jetstream.InterestPolicy, maxBacklog); err != nil {
			return err
		}
		for _, name := range consumers {
			config := jetstream.ConsumerConfig{Durable: name, AckPolicy: jetstream.AckExplicitPolicy, AckWait: ackWait}
			if _, err := b.js.CreateOrUpdateConsumer(ctx, b.streamName(topic), config); err != nil {
				return fmt.Errorf("declare %s as a consumer of %s: %w", name, topic, err)
			}
		}
	}
	b.declared.Store(true)
	return nil
}

func (b *Bus) declareStream(ctx context.Context, name, subject string, retention jetstream.RetentionPolicy, limit int64) error {
	_, err := b.js.CreateOrUpdateStream(ctx, jetstream.StreamConfig{
		Name:      b.streamName(name),
		Subjects:  []string{subject},
		Retention: retention,
		MaxMsgs:   limit,
		Discard:   jetstream.DiscardNew,
		// The broker holds every ID of this period in memory, and consumers cope with repeats anyway.
		Duplicates: 10 * time.Second,
	})
	if err != nil {
		return fmt.Errorf("declare the JetStream stream %s: %w", b.streamName(name), err)
	}
	return nil
}

func (b *Bus) streamName(topic string) string { return b.namespace + "_" + topic }
