// Package host is what a process offers to a subgraph that it starts.
package host

import (
	"context"
	"log/slog"
	"net/http"

	"madang/internal/admin/verify"
	"madang/internal/cache"
	"madang/internal/clock"
	"madang/internal/events/stream"
	"madang/internal/rpc"
	"madang/internal/store"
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
	// Routes takes a handler for the pattern of each of the subgraph's routes.
	Routes *http.ServeMux
	// Scrub leaves no deleted text in the files of any embedded database, whichever subgraph has it.
	Scrub func(context.Context) error
	// OtherStores is where the subgraph names stores of its own, with a way to ping each.
	OtherStores map[string]func(context.Context) error
	// Checks is what the subgraph has given to AddChecks.
	Checks []verify.Runner
}

// AddChecks adds checks for verify and rebuild. Those of one stage run in the order given.
func (h *Host) AddChecks(checks ...verify.Runner) { h.Checks = append(h.Checks, checks...) }
