package host

import (
	"context"
	"time"

	"madang/internal/batch"
	"madang/internal/events/handoff"
	"madang/internal/events/jobs"
	"madang/internal/events/stream"
)

// Consumers is all the topics that a service handles. It is a plain value, because every process must
// tell the broker of every subgraph's topics, also of those that it does not run.
type Consumers[Service any] []Consumer[Service]

// Consumer is one topic, and the method that handles it.
type Consumer[Service any] struct {
	topic string
	start func(*Host, Service)
}

// On pairs a topic with a method expression, such as (*Service).applyArticle. If the subgraph is the
// topic's projector, writers hand it their events directly as well.
func On[Service, T any](topic stream.Topic[T], method func(Service, context.Context, T) error) Consumer[Service] {
	return Consumer[Service]{topic: topic.Name, start: func(h *Host, service Service) {
		handle := func(ctx context.Context, event T) error { return method(service, ctx, event) }
		h.Workers.Go(stream.Consumer(h.Bus, h.Name, topic, handle))
		if topic.Projector == h.Name {
			handoff.Serve(h.Calls, topic, handle)
		}
	}}
}

// Job pairs a kind of job with the method that does one chunk of it.
func Job[Service, W any](kind jobs.Kind[W], method func(Service, context.Context, W) (*W, error)) Consumer[Service] {
	return Consumer[Service]{topic: kind.Name, start: func(h *Host, service Service) {
		chunk := func(ctx context.Context, work W) (*W, error) { return method(service, ctx, work) }
		h.Workers.Go(kind.Consumer(h.Bus, h.Name, h.Database, chunk))
		h.Workers.Every(time.Hour, "sweep old jobs", h.Database.SweepJobs)
	}}
}

// Topics names them for Subgraph.Consumes.
func (c Consumers[Service]) Topics() []string {
	return batch.Map(c, func(consumer Consumer[Service]) string { return consumer.topic })
}

// Start feeds each topic to the service.
func (c Consumers[Service]) Start(h *Host, service Service) {
	for _, consumer := range c {
		consumer.start(h, service)
	}
}
