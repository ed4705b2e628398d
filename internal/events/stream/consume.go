package stream

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"github.com/sethvargo/go-retry"
	"go.opentelemetry.io/otel/trace"
	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/semaphore"
	"golang.org/x/time/rate"

	"madang/internal/fault"
	"madang/internal/panics"
	"madang/internal/stack"
	"madang/internal/telemetry"
	"madang/internal/worker"
)

const (
	handlersAtOnce, largeAtOnce, batchedAtOnce = 8, 32, 128

	// bytesPerPlace makes a long event count as several. Decoding many at once would starve the goroutine
	// that answers the broker's pings, and all would be delivered again.
	bytesPerPlace = 16 << 10

	handlerTimeout = 8 * time.Second
	secondLook     = 200 * time.Millisecond
	// retriesBeforeParking applies to errors other than outages, which are retried for ever.
	retriesBeforeParking = 3
	firstRetryDelay      = 200 * time.Millisecond
	maxRetryDelay        = 3 * time.Second
	// retriesPerSecond spaces out redeliveries. The broker sends them before new events, so without a limit
	// the events of a shard that is down would starve those of the others.
	retriesPerSecond = 500
)

// Handler applies an event. It must give the same result for any order and repetition of events.
type Handler[T any] func(context.Context, T) error

type consumer struct {
	bus         *Bus
	name, topic string
	handle      func(context.Context, []byte) error
	atOnce      int
	inOutage    *atomic.Bool
	retries     *rate.Limiter
}

// Consumer returns the loop that feeds a topic to the named subgraph. Copies of a subgraph share
// the events between them.
func Consumer[T any](bus *Bus, name string, topic Topic[T], handle Handler[T]) func(context.Context) {
	if !slices.Contains(bus.topology[topic.Name], name) {
		panic(fmt.Sprintf("%s consumes %s without declaring it", name, topic.Name))
	}
	atOnce := handlersAtOnce
	switch {
	case topic.Batched && topic.Large:
		atOnce = largeAtOnce
	case topic.Batched:
		atOnce = batchedAtOnce
	}
	c := consumer{bus: bus, name: name, topic: topic.Name, atOnce: atOnce, inOutage: new(atomic.Bool), retries: rate.NewLimiter(retriesPerSecond, 1)}
	c.handle = func(ctx context.Context, payload []byte) error {
		var event T
		if err := json.Unmarshal(payload, &event); err != nil {
			return err
		}
		return handle(ctx, event)
	}
	return c.run
}

func (c consumer) run(ctx context.Context) {
	for ok := true; ok; ok = worker.Sleep(ctx, firstRetryDelay) {
		c.bus.declareAgainIfGone(c.pull(ctx))
	}
}

func (b *Bus) durable(ctx context.Context, topic, name string) (jetstream.Consumer, error) {
	if err := b.declare(ctx); err != nil {
		return nil, err
	}
	return b.js().Consumer(ctx, b.streamName(topic), name)
}

// pull handles events until ctx ends, or the connection to the broker is interrupted.
func (c consumer) pull(ctx context.Context) error {
	interrupted := c.bus.Interrupted()
	durable, err := c.bus.durable(ctx, c.topic, c.name)
	if err != nil {
		return err
	}
	// A larger prefetch would let events time out while they wait for a handler.
	ahead := 2 * c.atOnce
	if slices.Contains(c.bus.broker.Bundled, c.topic) {
		ahead = bundlesAhead
	}
	messages, err := durable.Messages(jetstream.PullMaxMessages(ahead), jetstream.PullHeartbeat(c.bus.broker.Timeout))
	if err != nil {
		return err
	}
	defer messages.Stop()

	pulling, stop := context.WithCancel(ctx)
	defer stop()
	go func() {
		select {
		case <-interrupted:
		case <-pulling.Done():
		}
		messages.Drain()
	}()

	var handlers errgroup.Group
	places := semaphore.NewWeighted(int64(c.atOnce))
	for {
		message, err := next(pulling, messages)
		if err != nil {
			return errors.Join(err, handlers.Wait())
		}
		events := unpack(message)
		taken := int64(min(len(events)+len(message.Data())/bytesPerPlace, c.atOnce))
		if err := places.Acquire(pulling, taken); err != nil {
			return errors.Join(err, handlers.Wait())
		}
		handlers.Go(func() (err error) {
			defer places.Release(taken)
			_ = panics.Log(ctx, c.bus.log, "settle an event", func() { err = c.handleDelivery(ctx, message, events) })
			return err
		})
	}
}

// next asks twice. The library skips asking for more while its last request is still being sent. If that request's
// messages have all been taken by then, it looks again only at the next call, or after two missed heartbeats.
func next(ctx context.Context, messages jetstream.MessagesContext) (jetstream.Msg, error) {
	message, err := messages.Next(jetstream.NextMaxWait(secondLook))
	if errors.Is(err, nats.ErrTimeout) {
		return messages.Next(jetstream.NextContext(ctx))
	}
	return message, err
}

// handleDelivery runs the handlers, and then acknowledges the message or asks for it again. If the broker misses
// that answer, it only delivers the message again.
func (c consumer) handleDelivery(ctx context.Context, message jetstream.Msg, events [][]byte) error {
	var others errgroup.Group
	for _, payload := range events[1:] {
		others.Go(func() error { return panics.Catch(func() error { return c.handleOrPark(ctx, message, payload) }) })
	}
	if cmp.Or(c.handleOrPark(ctx, message, events[0]), others.Wait()) == nil {
		return message.Ack()
	}
	delay := maxRetryDelay
	if delivery, err := message.Metadata(); err == nil {
		delay = min(delay, time.Duration(delivery.NumDelivered)*firstRetryDelay)
	}
	return message.NakWithDelay(max(delay, c.retries.Reserve().Delay()))
}

// handleOrPark fails if the event must come again.
func (c consumer) handleOrPark(ctx context.Context, message jetstream.Msg, payload []byte) error {
	stack.Reserve()
	ctx, span := telemetry.Start(telemetry.Resume(ctx, message.Headers().Get(traceHeader)), c.name+" consumes "+c.topic, trace.SpanKindConsumer)
	// A panic counts as an ordinary failure, so its event is parked.
	err := panics.Catch(func() error { return c.handleWithRetries(ctx, payload) })
	telemetry.End(span, err)
	c.logOutage(ctx, err)
	if err != nil && !fault.Is(err, fault.Unavailable) {
		err = c.park(ctx, message.Subject(), payload, err)
	}
	return err
}

// logOutage logs an outage when it begins and when it ends, not for every event.
func (c consumer) logOutage(ctx context.Context, err error) {
	switch {
	case ctx.Err() != nil:
	case fault.Is(err, fault.Unavailable) && c.inOutage.CompareAndSwap(false, true):
		c.bus.log.WarnContext(ctx, "events wait for an outage to end", "topic", c.topic, "consumer", c.name, "error", err)
	case err == nil && c.inOutage.CompareAndSwap(true, false):
		c.bus.log.InfoContext(ctx, "events are handled again", "topic", c.topic, "consumer", c.name)
	}
}

func (c consumer) handleWithRetries(ctx context.Context, payload []byte) error {
	ctx, cancel := context.WithTimeout(ctx, handlerTimeout)
	defer cancel()
	backoff := retry.WithMaxRetries(retriesBeforeParking, retry.NewConstant(firstRetryDelay))
	var failure error
	err := retry.Do(ctx, backoff, func(ctx context.Context) error {
		err := c.handle(ctx, payload)
		if err != nil && !fault.Is(err, fault.Unavailable) {
			failure = err
			return retry.RetryableError(err)
		}
		return err
	})
	// Retrying a slow failure may use up the time. Return the failure itself, because a timeout would count
	// as an outage and the event would never be parked.
	if err != nil && failure != nil && errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return failure
	}
	return err
}
