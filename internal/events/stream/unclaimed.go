package stream

import (
	"context"
	"errors"

	"github.com/nats-io/nats.go/jetstream"
)

// The most that a stream keeps for a consumer that has never run, unless half its own limits is less.
const (
	maxUnclaimed      = 1_000_000
	maxUnclaimedBytes = 1 << 30
)

// DropUnclaimed drops the events that pile up for a subgraph which no process has ever run. They would fill
// the stream, which then takes no event for the other subgraphs either.
//
// It deletes the consumer. Declaring that again reports a loss, so the subgraph repairs itself when it starts.
func (b *Bus) DropUnclaimed(ctx context.Context) error {
	for topic, consumers := range b.topology {
		stream, err := b.js().Stream(ctx, b.streamName(topic))
		if err != nil {
			return err
		}
		unclaimed, err := overfullConsumers(ctx, stream, consumers)
		if err != nil {
			return err
		}
		for _, name := range unclaimed {
			b.log.ErrorContext(ctx, "dropping the events of a subgraph that has never run; it will rebuild when it starts", "subgraph", name, "topic", topic)
			err := stream.DeleteConsumer(ctx, name)
			b.declared.Store(false)
			if err != nil && !errors.Is(err, jetstream.ErrConsumerNotFound) { // Another process may be quicker.
				return err
			}
		}
	}
	return b.declare(ctx)
}

// overfullConsumers names the consumers that have never run, if the stream keeps too much for them alone.
func overfullConsumers(ctx context.Context, stream jetstream.Stream, consumers []string) (neverRun []string, err error) {
	info := stream.CachedInfo()
	if !isTooMuch(info, info.State.Msgs) {
		return nil, nil
	}
	var keptForOthers uint64
	for _, name := range consumers {
		consumer, err := stream.Consumer(ctx, name)
		if err != nil {
			return nil, err
		}
		if state := consumer.CachedInfo(); state.Delivered.Consumer == 0 && state.NumWaiting == 0 {
			neverRun = append(neverRun, name)
		} else {
			// The broker updates NumPending some time after it stores an event, so that can be too low.
			undelivered := info.State.LastSeq - min(state.Delivered.Stream, info.State.LastSeq)
			keptForOthers = max(keptForOthers, undelivered+uint64(state.NumAckPending))
		}
	}
	if !isTooMuch(info, info.State.Msgs-min(keptForOthers, info.State.Msgs)) {
		return nil, nil
	}
	return neverRun, nil
}

func isTooMuch(stream *jetstream.StreamInfo, events uint64) bool {
	if events == 0 {
		return false
	}
	bytes := stream.State.Bytes / stream.State.Msgs * events
	return events >= allowance(maxUnclaimed, stream.Config.MaxMsgs) || bytes >= allowance(maxUnclaimedBytes, stream.Config.MaxBytes)
}

// allowance takes a stream's limit, which is negative if there is none.
func allowance(most uint64, limit int64) uint64 {
	if limit <= 0 {
		return most
	}
	return min(most, uint64(limit)/2)
}
