package stream

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/nats-io/nats.go/jetstream"
	"github.com/sethvargo/go-retry"
	"golang.org/x/sync/errgroup"

	"madang/internal/panics"
)

const (
	// A full stream refuses new events, which then wait in their outbox. None is dropped.
	maxBacklog = 10_000_000
	maxParked  = 100_000
	// A consumer gets no new event while this many are unacknowledged, and each that waits for a
	// dead shard is one of them. So JetStream's default is far too low.
	maxUnacknowledged, defaultUnacknowledged = 50_000, 1000

	clusterReplicas = 3
	// declareTimeouts is how many of the broker's timeouts it may take to declare everything.
	declareTimeouts   = 8
	declareRetries    = 10
	declareRetryDelay = 300 * time.Millisecond

	parked = "parked"
	// ackWait is how long the events that a killed process held stay unhandled.
	ackWait = handlerTimeout + 2*time.Second

	// consumersKey, in a stream's metadata, lists the consumers that it was given.
	consumersKey = "madang.consumers"
	// tunedKey, in a consumer's metadata, says that Madang has raised its MaxAckPending once. It never does
	// so again, so an operator's later change stands.
	tunedKey = "madang.tuned"
)

// Errors of the server for which the client library has no name.
var (
	errNotClustered          = &jetstream.APIError{ErrorCode: 10074}
	errTooManyUnacknowledged = &jetstream.APIError{ErrorCode: 10121}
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
	ctx, cancel := context.WithTimeout(ctx, declareTimeouts*b.broker.Timeout)
	defer cancel()
	var streams errgroup.Group
	declare := func(config jetstream.StreamConfig, consumers []string) {
		streams.Go(func() error {
			err := b.retryOnCluster(ctx, func(ctx context.Context) error {
				return panics.Catch(func() error { return b.declareStream(ctx, config, consumers) })
			})
			if err != nil {
				return fmt.Errorf("declare the JetStream stream %s: %w", config.Name, err)
			}
			return nil
		})
	}
	declare(b.streamConfig(parked, b.subject(parked, ">"), jetstream.LimitsPolicy, maxParked), nil)
	for topic, consumers := range b.topology {
		declare(b.streamConfig(topic, b.subject("events", topic, "*"), jetstream.InterestPolicy, maxBacklog), consumers)
	}
	err := streams.Wait()
	if err == nil {
		err = b.reportLostConsumer(ctx)
	}
	b.declared.Store(err == nil)
	return err
}

// retryOnCluster retries a request if the broker is a cluster, which drops or refuses requests while it
// elects a leader.
func (b *Bus) retryOnCluster(ctx context.Context, ask func(context.Context) error) error {
	if b.conn().ConnectedClusterName() == "" {
		return ask(ctx)
	}
	return retry.Do(ctx, retry.WithMaxRetries(declareRetries, retry.NewConstant(declareRetryDelay)), func(ctx context.Context) error {
		ctx, cancel := context.WithTimeout(ctx, b.broker.Timeout)
		defer cancel()
		return retry.RetryableError(ask(ctx))
	})
}

// declareStream creates a stream, adds its consumers, and only then gives it its subject. With the subject
// first, it could acknowledge another process's event and keep it for only some consumers, or for none. If
// the stream exists, only what must change is changed, since the rest may be an operator's choice.
func (b *Bus) declareStream(ctx context.Context, config jetstream.StreamConfig, consumers []string) error {
	stream, err := b.js().Stream(ctx, config.Name)
	if errors.Is(err, jetstream.ErrStreamNotFound) {
		stream, err = b.createWithoutSubject(ctx, config)
	}
	if err != nil {
		return err
	}
	found := stream.CachedInfo().Config
	for _, name := range consumers {
		if err := b.declareConsumer(ctx, stream, name); err != nil {
			return fmt.Errorf("add the consumer %s: %w", name, err)
		}
	}
	isOpen, names, replicas := slices.Contains(found.Subjects, config.Subjects[0]), strings.Join(consumers, " "), cmp.Or(config.Replicas, found.Replicas)
	if isOpen && found.Metadata[consumersKey] == names && found.Replicas == replicas {
		return nil
	}
	if !isOpen {
		found.Subjects = config.Subjects
	}
	found.Replicas, found.Metadata = replicas, withEntry(found.Metadata, consumersKey, names)
	_, err = b.js().UpdateStream(ctx, found)
	return err
}

// createWithoutSubject creates a stream that receives nothing yet: its subject is one that nobody publishes
// to.
func (b *Bus) createWithoutSubject(ctx context.Context, config jetstream.StreamConfig) (jetstream.Stream, error) {
	closed := config
	closed.Subjects = []string{b.subject("closed", config.Name)}
	if closed.Replicas == 0 && b.conn().ConnectedClusterName() != "" {
		closed.Replicas = clusterReplicas
	}
	stream, err := b.js().CreateStream(ctx, closed)
	// A lone leaf node names a cluster too, so only this refusal tells the two apart.
	if errors.Is(err, errNotClustered) {
		closed.Replicas = config.Replicas
		stream, err = b.js().CreateStream(ctx, closed)
	}
	if errors.Is(err, jetstream.ErrStreamNameAlreadyInUse) {
		return b.js().Stream(ctx, config.Name) // Another process was quicker.
	}
	return stream, err
}

func (b *Bus) declareConsumer(ctx context.Context, stream jetstream.Stream, name string) error {
	config := jetstream.ConsumerConfig{Durable: name, AckPolicy: jetstream.AckExplicitPolicy, AckWait: ackWait}
	switch found, err := stream.Consumer(ctx, name); {
	case errors.Is(err, jetstream.ErrConsumerNotFound):
		if given := stream.CachedInfo().Config; slices.Contains(strings.Fields(given.Metadata[consumersKey]), name) {
			loss := &Loss{Cause: fmt.Sprintf("the stream %s has lost its consumer %s", given.Name, name), Consumer: name}
			if earlier := b.lostConsumer.Load(); earlier != nil && earlier.Consumer != name {
				loss.Consumer = ""
			}
			b.lostConsumer.Store(loss)
		}
	case err != nil:
		return err
	default:
		config = found.CachedInfo().Config
		if config.Metadata[tunedKey] != "" || config.MaxAckPending != defaultUnacknowledged {
			return nil
		}
	}
	config.Metadata = withEntry(config.Metadata, tunedKey, "true")
	// The operator may have capped MaxAckPending, and the server does not say at what. So halve the request
	// until it is accepted.
	raised := config
	for raised.MaxAckPending = maxUnacknowledged; raised.MaxAckPending > defaultUnacknowledged; raised.MaxAckPending /= 2 {
		if _, err := stream.CreateOrUpdateConsumer(ctx, raised); !errors.Is(err, errTooManyUnacknowledged) {
			return err
		}
	}
	_, err := stream.CreateOrUpdateConsumer(ctx, config)
	return err
}

func withEntry(metadata map[string]string, key, value string) map[string]string {
	all := map[string]string{}
	maps.Copy(all, metadata)
	all[key] = value
	return all
}

func (b *Bus) streamConfig(name, subject string, retention jetstream.RetentionPolicy, limit int64) jetstream.StreamConfig {
	return jetstream.StreamConfig{
		Name:      b.streamName(name),
		Subjects:  []string{subject},
		Retention: retention,
		Replicas:  b.broker.Replicas,
		MaxMsgs:   limit,
		Discard:   jetstream.DiscardNew,
		// The broker holds every ID of this period in memory, and consumers cope with repeats anyway.
		Duplicates: 10 * time.Second,
	}
}

func (b *Bus) streamName(topic string) string { return b.namespace + "_" + topic }
