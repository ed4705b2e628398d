package stream

import (
	"context"
	"errors"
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
	if err := b.declaring.Acquire(ctx, 1); err != nil {
		return err
	}
	defer b.declaring.Release(1)
	if b.declared.Load() {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, 4*brokerTimeout)
	defer cancel()
	if err := b.declareStream(ctx, b.streamConfig(parked, b.subject(parked, ">"), jetstream.LimitsPolicy, maxParked), nil); err != nil {
		return fmt.Errorf("declare the JetStream stream %s: %w", b.streamName(parked), err)
	}
	for topic, consumers := range b.topology {
		config := b.streamConfig(topic, b.subject("events", topic, "*"), jetstream.InterestPolicy, maxBacklog)
		if err := b.declareStream(ctx, config, consumers); err != nil {
			return fmt.Errorf("declare the JetStream stream %s: %w", config.Name, err)
		}
	}
	b.declared.Store(true)
	return nil
}

// declareStream gives a new stream its subject last. Until it has all its consumers it would confirm
// another process's event and keep it for only some of them, or for none.
func (b *Bus) declareStream(ctx context.Context, config jetstream.StreamConfig, consumers []string) error {
	closed := config
	closed.Subjects = []string{b.subject("closed", config.Name)}
	stream, err := b.js.Stream(ctx, config.Name)
	if errors.Is(err, jetstream.ErrStreamNotFound) {
		if stream, err = b.js.CreateStream(ctx, closed); errors.Is(err, jetstream.ErrStreamNameAlreadyInUse) {
			stream, err = b.js.Stream(ctx, config.Name) // Another process was quicker.
		}
	}
	if err != nil {
		return err
	}
	for _, name := range consumers {
		consumer := jetstream.ConsumerConfig{Durable: name, AckPolicy: jetstream.AckExplicitPolicy, AckWait: ackWait}
		if _, err := stream.CreateOrUpdateConsumer(ctx, consumer); err != nil {
			return fmt.Errorf("add the consumer %s: %w", name, err)
		}
	}
	// Replication is the operator's choice, which a restart must not undo.
	config.Replicas = stream.CachedInfo().Config.Replicas
	_, err = b.js.UpdateStream(ctx, config)
	return err
}

func (b *Bus) streamConfig(name, subject string, retention jetstream.RetentionPolicy, limit int64) jetstream.StreamConfig {
	return jetstream.StreamConfig{
		Name:      b.streamName(name),
		Subjects:  []string{subject},
		Retention: retention,
		MaxMsgs:   limit,
		Discard:   jetstream.DiscardNew,
		// The broker holds every ID of this period in memory, and consumers cope with repeats anyway.
		Duplicates: 10 * time.Second,
	}
}

func (b *Bus) streamName(topic string) string { return b.namespace + "_" + topic }
