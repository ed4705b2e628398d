package stream

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

const traceHeader = "traceparent"

// Receipt is the broker's acknowledgement that it has stored a message.
type Receipt struct {
	Message
	// Sequence is the message's number in its topic's stream.
	Sequence uint64
	// Duplicate means that the stream had it already, so that the number is an old one.
	Duplicate bool
}

// Publish stores messages in their streams. It returns those that the broker confirmed, and an
// error if that is not all of them.
func (b *Bus) Publish(ctx context.Context, messages []Message) (stored []Receipt, err error) {
	if err := b.declare(ctx); err != nil {
		return nil, err
	}
	var failure error
	packed := b.pack(messages)
	answers := make([]jetstream.PubAckFuture, 0, len(packed))
	for _, events := range packed {
		answer, err := b.js().PublishMsgAsync(b.envelope(events))
		answers = append(answers, answer)
		if err != nil {
			failure = err
		}
	}
	for i, answer := range answers {
		if answer == nil {
			continue
		}
		select {
		case ack := <-answer.Ok():
			for _, m := range packed[i] {
				stored = append(stored, Receipt{Message: m, Sequence: ack.Sequence, Duplicate: ack.Duplicate})
			}
		case failure = <-answer.Err():
		case <-ctx.Done():
			return stored, ctx.Err()
		}
	}
	if errors.Is(failure, jetstream.ErrNoStreamResponse) || errors.Is(failure, jetstream.ErrAsyncPublishTimeout) {
		b.declared.Store(false)
	}
	if failure != nil {
		b.failedAt.Store(new(time.Now()))
		return stored, fmt.Errorf("publish: %w", failure)
	}
	return stored, nil
}

// IsTooLarge reports whether Publish failed for a message over the limit of the broker or of its stream.
func IsTooLarge(err error) bool {
	return errors.Is(err, nats.ErrMaxPayload) || errors.Is(err, &jetstream.APIError{ErrorCode: jetstream.JSErrCodeStreamMessageExceedsMaximum})
}
