// Package host is what a process offers to a subgraph that it starts.
package host

import (
	"context"
	"log/slog"

	"madang/internal/audit"
	"madang/internal/cache"
	"madang/internal/clock"
	"madang/internal/projection"
	"madang/internal/rpc"
	"madang/internal/store"
	"madang/internal/stream"
	"madang/internal/worker"
)

// Host is for a subgraph's constructor, which keeps the parts it needs and not the whole.
type Host struct {
	Name string
	Log  *slog.Logger
	Now  clock.Clock
	// Database is nil for a subgraph that has no schema.
	Database *store.Database
	Cache    *cache.Store
	Bus      *stream.Bus
	// Peers asks other subgraphs, and Calls answers them.
	Peers   *rpc.Client
	Calls   *rpc.Server
	Workers *worker.Group
	// OtherStores is where the subgraph names stores of its own, with a way to ping each.
	OtherStores map[string]func(context.Context) error
	// Checks is what the subgraph has given to Audit.
	Checks []audit.Runner
}

// Audit adds checks for verify and rebuild. Those of one stage run in the order given.
func (h *Host) Audit(checks ...audit.Runner) { h.Checks = append(h.Checks, checks...) }

// Consume feeds a topic to handle. If this subgraph is the topic's projector, writers hand it their
// events directly as well.
func Consume[T any](h *Host, topic stream.Topic[T], handle stream.Handler[T]) {
	h.Workers.Go(stream.Consumer(h.Bus, h.Name, topic, handle))
	if topic.Projector == h.Name {
		projection.Serve(h.Calls, topic, handle)
	}
}
