// Package hosttest runs one subgraph for a test of its own rules: on real stores, with no gateway and
// no other subgraph. The test is each viewer, answers the calls to other subgraphs, delivers their
// events, and moves the clock.
package hosttest

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"madang/graph"
	"madang/internal/apitest"
	"madang/internal/budget"
	"madang/internal/cache"
	"madang/internal/clock"
	"madang/internal/events/handoff"
	"madang/internal/events/stream"
	"madang/internal/host"
	"madang/internal/ids"
	"madang/internal/rpc"
	"madang/internal/rpc/forwarded"
	"madang/internal/rpc/inprocess"
	"madang/internal/rpc/signing"
	"madang/internal/store"
	"madang/internal/teststores"
	"madang/internal/worker"
)

var key = signing.Key(strings.Repeat("s", 32))

// Host is the process around one subgraph.
type Host struct {
	// Tables is nil if the subgraph has no database.
	*teststores.Tables
	// Clock stands still until the test moves it.
	Clock *clock.Manual
	// Stores may be changed before Start, to give the test a broker of its own, say.
	Stores teststores.Stores

	t         testing.TB
	name      string
	subgraph  host.Subgraph
	transport inprocess.Transport
	peers     *rpc.Server
	bus       *stream.Bus
	database  *store.Database
	stop      func()
	starts    int

	mu         sync.Mutex
	lastID     ids.ID
	published  map[string][][]byte
	statements []string
}

// New reserves empty stores. Answer the subgraph's calls, and then Start it.
func New(t testing.TB) *Host {
	return &Host{
		t: t, Clock: clock.NewManual(time.Now()), Stores: teststores.New(t),
		peers: rpc.NewServer(key, teststores.Log(t)), published: map[string][][]byte{},
	}
}

// Start runs the subgraph until the test ends. publishes names the topics of the events that it emits.
func (h *Host) Start(subgraph host.Subgraph, publishes ...string) {
	h.name, h.subgraph = subgraph.Name, subgraph
	h.bus = h.Stores.OpenBus(h.t, topology(subgraph, publishes))
	// These outlive a restart of the subgraph, and publish what it writes as it stops.
	background := worker.NewGroup(teststores.Log(h.t))
	if subgraph.Database != nil {
		h.startDatabase(background)
	}
	h.t.Cleanup(background.Stop)
	for _, topic := range publishes {
		background.Go(h.recorder(topic))
	}
	h.startService()
}

// Restart stops the subgraph cleanly, and starts it on the same database with an empty cache.
func (h *Host) Restart() { h.RestartAs(h.subgraph) }

// RestartAs is Restart with other settings.
func (h *Host) RestartAs(subgraph host.Subgraph) {
	h.Settle()
	h.stop()
	h.subgraph = subgraph
	h.startService()
}

// NewID makes an ID of the clock's time, above all that it has made before.
func (h *Host) NewID() ids.ID {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.lastID = max(h.lastID+1, ids.FirstAt(h.Clock.Now()))
	return h.lastID
}

func (h *Host) startDatabase(workers *worker.Group) {
	db := h.Stores.OpenSQL(h.t, h.name, *h.subgraph.Database)
	db.Observe = h.observe
	h.Tables = h.Stores.Tables(h.t, h.name)
	sender := handoff.Sender{Peers: h.peerClient(), Log: teststores.Log(h.t), Patience: apitest.Patience}
	var err error
	h.database, err = store.Start(h.t.Context(), db, h.bus, sender, h.Clock.Now, workers)
	require.NoError(h.t, err)
}

func (h *Host) startService() {
	log := teststores.Log(h.t)
	workers := worker.NewGroup(log)
	offered := &host.Host{
		Name: h.name, Log: log, Now: h.Clock.Now, Database: h.database, Cache: h.emptyCache(), Bus: h.bus,
		Peers: h.peerClient(), Calls: rpc.NewServer(key, log), Workers: workers, Routes: http.NewServeMux(),
		Scrub:       func(context.Context) error { return nil },
		OtherStores: map[string]func(context.Context) error{},
	}
	h.stop = sync.OnceFunc(workers.Stop)
	h.t.Cleanup(h.stop)
	schema, err := h.subgraph.Start(h.t.Context(), offered)
	require.NoError(h.t, err)

	messages := budget.ForMessages(1, budget.NewBuffers(64*budget.MiB, apitest.Patience))
	routes := http.NewServeMux()
	routes.Handle("POST /graphql", graph.NewServer(schema, key, messages, log))
	routes.Handle("POST "+rpc.PathPrefix, offered.Calls)
	routes.Handle(forwarded.Prefix+"/", graph.ServeRoutes(offered.Routes, key))
	h.transport.Mount(h.name, routes)
}

// emptyCache has a new prefix each time, since a server keeps the keys of the last start.
func (h *Host) emptyCache() *cache.Store {
	h.starts++
	prefix := fmt.Sprint(h.Stores.Namespace, ":", h.name, h.starts)
	return cache.NewStore(h.Stores.OpenCache(h.t), prefix, h.Clock.Now)
}
