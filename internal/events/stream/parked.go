package stream

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"madang/internal/fault"
)

const (
	subjectHeader = "Madang-Subject"
	errorHeader   = "Madang-Error"
)

// ParkedEvent is an event that a consumer could not handle.
type ParkedEvent struct {
	Number   uint64    `json:"number"`
	At       time.Time `json:"at"`
	Topic    string    `json:"topic"`
	Consumer string    `json:"consumer"`
	Error    string    `json:"error"`
}

// Verdict is what to do with parked events.
type Verdict string

// The verdicts.
const (
	Keep Verdict = "list"
	// Replay publishes an event again. All its consumers get it, which does no harm.
	Replay  Verdict = "replay"
	Discard Verdict = "discard"
)

// Parked counts the events that were set aside.
func (b *Bus) Parked(ctx context.Context) (uint64, error) { return b.countMessages(ctx, parked) }

// park sets aside an event that cannot be handled, so that it neither blocks the rest nor is lost.
func (c consumer) park(ctx context.Context, subject string, payload []byte, cause error) error {
	if err := c.bus.declare(ctx); err != nil {
		return err
	}
	_, err := c.bus.js().PublishMsg(ctx, &nats.Msg{
		Subject: c.bus.subject(parked, c.topic, c.name),
		Header:  nats.Header{subjectHeader: {subject}, errorHeader: {fmt.Sprintf("%.500q", cause)}},
		Data:    payload,
	})
	if errors.Is(err, jetstream.ErrNoStreamResponse) {
		c.bus.declared.Store(false)
	}
	if err == nil {
		c.bus.log.ErrorContext(ctx, "parked an event that cannot be handled", "topic", c.topic, "consumer", c.name, "error", cause)
	}
	return err
}

// ReviewParked passes a verdict on the events with the given numbers, or on all that are parked now.
func (b *Bus) ReviewParked(ctx context.Context, verdict Verdict, numbers []uint64, done func(ParkedEvent)) error {
	stream, err := b.js().Stream(ctx, b.streamName(parked))
	if err != nil {
		return err
	}
	for _, number := range numbers {
		if _, err := stream.GetMsg(ctx, number); errors.Is(err, jetstream.ErrMsgNotFound) {
			return fmt.Errorf("no parked event has the number %d", number)
		}
	}
	return b.eachParked(ctx, stream, ">", func(message *jetstream.RawStreamMsg) (err error) {
		if len(numbers) > 0 && !slices.Contains(numbers, message.Sequence) {
			return nil
		}
		if verdict == Replay {
			_, err = b.js().Publish(ctx, message.Header.Get(subjectHeader), message.Data)
		}
		if verdict != Keep && err == nil {
			err = stream.SecureDeleteMsg(ctx, message.Sequence)
		}
		if err != nil {
			return fmt.Errorf("%s event %d: %w", verdict, message.Sequence, err)
		}
		topic, consumer, _ := strings.Cut(strings.TrimPrefix(message.Subject, b.subject(parked, "")), ".")
		done(ParkedEvent{Number: message.Sequence, At: message.Time, Topic: topic, Consumer: consumer, Error: message.Header.Get(errorHeader)})
		return nil
	})
}

// EraseParked overwrites the parked events of a topic that hold what must not be kept.
func EraseParked[T any](ctx context.Context, b *Bus, topic Topic[T], mustGo func(T) bool) error {
	stream, err := b.js().Stream(ctx, b.streamName(parked))
	if err == nil {
		err = b.eachParked(ctx, stream, topic.Name+".*", func(message *jetstream.RawStreamMsg) error {
			var event T
			if isReadable := json.Unmarshal(message.Data, &event) == nil; !isReadable || !mustGo(event) {
				return nil
			}
			return stream.SecureDeleteMsg(ctx, message.Sequence)
		})
	}
	if err != nil {
		return fault.Outage("the event broker", err)
	}
	return nil
}

// eachParked stops at the event that is last now. A replayed one that fails again is parked after it, and would
// otherwise be replayed for ever.
func (b *Bus) eachParked(ctx context.Context, stream jetstream.Stream, subjects string, visit func(*jetstream.RawStreamMsg) error) error {
	for next, last := uint64(1), stream.CachedInfo().State.LastSeq; ; {
		message, err := stream.GetMsg(ctx, next, jetstream.WithGetMsgSubject(b.subject(parked, subjects)))
		if errors.Is(err, jetstream.ErrMsgNotFound) || err == nil && message.Sequence > last {
			return nil
		} else if err != nil {
			return err
		}
		next = message.Sequence + 1
		if err := visit(message); err != nil {
			return err
		}
	}
}
