package stream

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"madang/internal/ids"
)

// LossCheckInterval is how often a publisher should compare its streams with what they acknowledged.
const LossCheckInterval = 2 * time.Second

// Loss says that the broker no longer has events that it acknowledged.
type Loss struct {
	Cause string `json:"cause"`
	// Consumer, if set, is the only one that has lost any.
	Consumer string `json:"consumer,omitempty"`
}

// Lost asks each of its consumers to repair all that it makes from events.
var Lost = Topic[Loss]{Name: "events_lost"}

// Topics names every topic of the site.
func (b *Bus) Topics() []string { return slices.Sorted(maps.Keys(b.topology)) }

// LastSequence is the number that a topic's stream gave its latest event. It falls only when the
// broker loses data: handling or purging events leaves it.
func (b *Bus) LastSequence(ctx context.Context, topic string) (uint64, error) {
	if err := b.declare(ctx); err != nil {
		return 0, err
	}
	stream, err := b.js().Stream(ctx, b.streamName(topic))
	if err != nil {
		b.declareAgainIfGone(err)
		return 0, err
	}
	info := stream.CachedInfo()
	// During an election a replica answers, and it may be behind.
	if info.Cluster != nil && info.Cluster.Leader == "" && info.Config.Replicas > 1 {
		return 0, errors.New("the stream " + info.Config.Name + " has no leader")
	}
	return info.State.LastSeq, nil
}

func (b *Bus) declareAgainIfGone(err error) {
	if errors.Is(err, jetstream.ErrStreamNotFound) || errors.Is(err, jetstream.ErrConsumerNotFound) {
		b.declared.Store(false)
	}
}

// reportLostConsumer publishes a Lost event if declare found a consumer missing. A stream drops the events of
// a consumer that is gone, and its sequence numbers show nothing of that.
func (b *Bus) reportLostConsumer(ctx context.Context) error {
	loss := b.lostConsumer.Load()
	if loss == nil {
		return nil
	}
	payload, err := json.Marshal(loss)
	if err != nil {
		return err
	}
	if _, err := b.js().Publish(ctx, b.subject("events", Lost.Name, ids.ID(0).String()), payload); err != nil {
		return err
	}
	b.lostConsumer.Store(nil)
	return nil
}
