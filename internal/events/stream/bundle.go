package stream

import (
	"bytes"
	"slices"
	"strings"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"madang/internal/batch"
)

// The broker's work is for each message and each consumer, and is most of what a small event costs. So a backlog of
// a topic in Broker.Bundled travels in bundles: messages that hold several events, one on each line.

const (
	bundleHeader = "Madang-Bundle"
	// A batch with fewer events than crowd is no backlog, and its events keep their own subjects and IDs.
	crowd, eventsPerBundle = 64, 16
	maxBundledBytes        = 1 << 10
	// bundlesAhead is few enough to be handled before the broker would send them again.
	bundlesAhead = 32
)

// pack divides a batch into what each of the broker's messages is to hold.
func (b *Bus) pack(messages []Message) (packed [][]Message) {
	var small []Message
	for _, m := range messages {
		if b.mayBundle(m) {
			small = append(small, m)
		} else {
			packed = append(packed, []Message{m})
		}
	}
	if len(small) < crowd {
		return slices.Collect(slices.Chunk(messages, 1))
	}
	for _, ofTopic := range batch.Group(small, func(m Message) string { return m.Topic }) {
		packed = slices.AppendSeq(packed, slices.Chunk(ofTopic, eventsPerBundle))
	}
	return packed
}

// mayBundle leaves out an event whose trace is sampled, as a bundle carries none.
func (b *Bus) mayBundle(m Message) bool {
	return slices.Contains(b.broker.Bundled, m.Topic) && !strings.HasSuffix(m.Trace, "-01") &&
		len(m.Payload) <= maxBundledBytes && !bytes.ContainsRune(m.Payload, '\n')
}

// envelope gives a bundle no ID. The next attempt may pack other events with its first, and must not pass for a repeat.
func (b *Bus) envelope(events []Message) *nats.Msg {
	first := events[0]
	message := &nats.Msg{Subject: b.subject("events", first.Topic, first.Shard.String())}
	if len(events) == 1 {
		message.Header, message.Data = nats.Header{traceHeader: {first.Trace}, jetstream.MsgIDHeader: {first.ID.String()}}, first.Payload
	} else {
		message.Header = nats.Header{bundleHeader: {"1"}}
		message.Data = bytes.Join(batch.Map(events, func(m Message) []byte { return m.Payload }), []byte("\n"))
	}
	return message
}

// unpack is the payload of each event that a message holds.
func unpack(message jetstream.Msg) [][]byte {
	if message.Headers().Get(bundleHeader) == "" {
		return [][]byte{message.Data()}
	}
	return bytes.Split(message.Data(), []byte("\n"))
}
