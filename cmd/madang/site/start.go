package site

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	"madang/graph"
	"madang/internal/events/handoff"
	"madang/internal/host"
	"madang/internal/rpc"
	"madang/internal/rpc/forwarded"
	"madang/internal/rpc/peers"
	"madang/internal/store"
	"madang/internal/store/sqldb"
	"madang/internal/telemetry"
	"madang/internal/worker"
)

const leaveTimeout = 2 * time.Second

func (s *Site) startSubgraphs(ctx context.Context) error {
	settings := s.remember
	if s.isCommand {
		settings = s.recallSettings
	}
	for _, step := range []func(context.Context) error{s.openDatabases, s.recognize, settings, s.recallSecret} {
		if err := step(ctx); err != nil {
			return err
		}
	}
	for _, subgraph := range s.share.local {
		if err := s.startSubgraph(ctx, subgraph); err != nil {
			return err
		}
	}
	return s.startRepairer(ctx)
}

func (s *Site) startSubgraph(ctx context.Context, subgraph host.Subgraph) error {
	log := s.env.Log.With("subgraph", subgraph.Name)
	h := &host.Host{
		Name:    subgraph.Name,
		Log:     log,
		Now:     s.env.Now,
		Cache:   s.cacheOf(subgraph.Name),
		Bus:     s.Bus,
		Peers:   rpc.NewClient(s.transport, s.key),
		Calls:   rpc.NewServer(s.key, log),
		Workers: worker.NewGroup(log),
		Routes:  http.NewServeMux(),
		Scrub:   s.scrub,

		OtherStores: map[string]func(context.Context) error{},
	}
	if subgraph.Database != nil {
		if err := s.startDatabase(ctx, h, s.database(subgraph.Name).sql); err != nil {
			return err
		}
	}
	if s.idle {
		h.Workers.Disable()
	}
	s.onStop(h.Workers.Stop)
	s.hosts = append(s.hosts, h)
	schema, err := subgraph.Start(ctx, h)
	if err != nil {
		return err
	}
	routes := http.NewServeMux()
	routes.Handle("POST /graphql", telemetry.Serve(subgraph.Name, "graphql", graph.NewServer(schema, s.key, s.messages, log)))
	routes.Handle("POST "+rpc.PathPrefix, telemetry.Serve(subgraph.Name, "call", h.Calls))
	routes.Handle(forwarded.Prefix+"/", graph.ServeRoutes(h.Routes, s.key))
	routes.HandleFunc("GET "+peers.AlivePath, answerAlive)
	s.subgraphs.Mount(subgraph.Name, routes)
	s.private.Handle("/"+subgraph.Name+"/", http.StripPrefix("/"+subgraph.Name, routes))
	return nil
}

func (s *Site) startDatabase(ctx context.Context, h *host.Host, db *sqldb.DB) (err error) {
	sender := handoff.Sender{Peers: h.Peers, Log: h.Log, Patience: s.settings.ReadYourWrites}
	// The outbox outlives the subgraph's own workers, whose last writes it publishes.
	mechanisms := worker.NewGroup(h.Log)
	if h.Database, err = store.Start(ctx, db, s.Bus, sender, h.Now, mechanisms); err != nil {
		return err
	}
	s.onStop(func() {
		mechanisms.Stop()
		ctx, cancel := context.WithTimeout(context.Background(), leaveTimeout)
		defer cancel()
		_ = h.Database.Leave(ctx) // Otherwise the others notice in a few seconds.
	})
	return nil
}

// scrub reaches every embedded database, as a site that has one is a single process. One that fails does not
// keep the others from being scrubbed.
func (s *Site) scrub(ctx context.Context) (failures error) {
	for _, subgraph := range s.share.local {
		if subgraph.Database == nil {
			continue
		}
		if err := s.database(subgraph.Name).sql.Scrub(ctx); err != nil {
			failures = errors.Join(failures, fmt.Errorf("scrub the database of %s: %w", subgraph.Name, err))
		}
	}
	return failures
}
