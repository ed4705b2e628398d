// Package stream carries events over JetStream, at least once and in no promised order, and sends
// announcements that only matter to whoever is listening at the time.
//
// Each topic is a stream that keeps an event until all its consumers have handled it. A consumer retries
// an outage for ever, and moves an event that fails for any other reason to the parked stream. For a
// batched topic, the events that arrive while one batch is being stored make up the next. An outage fails
// the whole batch, and after any other error each event is tried alone.
//
// A stream lists its consumers in its metadata, which shows when one is missing. That, or a loss that an
// outbox finds, becomes an event on the topic events_lost. Each consuming subgraph then repairs what
// it makes from events.
package stream

import "madang/internal/ids"

// Topic is a kind of event, with its payload's type.
type Topic[T any] struct {
	Name string
	// Projector, if set, is the subgraph whose copy of the data answers queries. A writer waits for
	// it, so that the writer's next query sees the write.
	Projector string
	// Batched means that its handlers coalesce their writes. A consumer then handles many at once, so that
	// there are writes to combine: fewer if the events can be Large, since it holds them in memory.
	Batched, Large bool
}

// Event is an event that is yet to be stored in an outbox.
type Event struct {
	Topic     string
	Projector string
	Shard     ids.ID
	Payload   any
}

// Event wraps a payload. The shard key is that of the rows written with it, or zero if they have none.
func (t Topic[T]) Event(shard ids.ID, payload T) Event {
	return Event{Topic: t.Name, Projector: t.Projector, Shard: shard, Payload: payload}
}

// Message is an event on its way to the broker.
type Message struct {
	ID      ids.ID
	Topic   string
	Shard   ids.ID
	Payload []byte
	// Trace is the traceparent of the request that caused the event, if it was traced.
	Trace string
}

// Topology lists, for each topic, the subgraphs that consume it. Every process knows all of it.
type Topology map[string][]string
