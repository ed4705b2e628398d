// Package search finds posts by their words. It has no database, only an index, which is derived data.
//
// It consumes ArticleChanged, ThreadChanged, BoardChanged and AccountDeleted, and publishes nothing. An event
// only names a post, whose text is then read from its owner, so a late one cannot bring back old text.
//
// The index is never believed. It proposes posts, and each is shown only if its owner's present answer is
// visible to the viewer and still matches the query.
package search

import (
	"context"
	_ "embed" // for the schema
	"log/slog"
	"sync/atomic"
	"time"

	"madang/contract/event"
	"madang/internal/admin/identity"
	"madang/internal/cache"
	"madang/internal/coalesce"
	"madang/internal/host"
	"madang/internal/rpc"
)

// Schema is this subgraph's part of the API.
//
//go:embed schema.graphqls
var Schema string

// Consumers is the events that it handles.
var Consumers = host.Consumers[*Service]{
	host.On(event.ArticleChanged, ifIndexed((*Service).applyArticle)),
	host.On(event.ThreadChanged, ifIndexed((*Service).applyThread)),
	host.On(event.BoardChanged, ifIndexed((*Service).applyBoard)),
	host.On(event.AccountDeleted, (*Service).applyDeletion),
}

// Service holds the use cases.
type Service struct {
	// index is nil on a site that has none.
	index   *store
	peers   *rpc.Client
	stamps  identity.Stamps
	log     *slog.Logger
	timeout time.Duration
	turns   *turns
	changed *coalesce.Queue[struct{}, event.PostRef, struct{}]
	// restricted lists the boards that not everyone may read.
	restricted *cache.Part[struct{}, []restriction]
	// erasureDue wakes the worker that erases.
	erasureDue chan struct{}
	// place is the kind of engine, as tenureStamp has it.
	place      string
	hasClaimed atomic.Bool
}

// New starts the service, also if its engine is down.
func New(h *host.Host, settings Settings) *Service {
	s := &Service{
		peers: h.Peers, stamps: h.Bus, log: h.Log, timeout: settings.SearchTimeout, turns: newTurns(settings.MaxSearches),
		erasureDue: make(chan struct{}, 1), place: placeOf(settings),
	}
	if s.index = newStore(settings, h.Bus); s.index != nil {
		s.changed = coalesce.WithoutResults(func(ctx context.Context, _ struct{}, posts []event.PostRef) error { return s.reindex(ctx, posts, nil) }).Paced()
		s.restricted = cache.NewPart(cache.NewTable(h.Cache, "boards", func(struct{}) string { return "all" }), "restricted", cache.Unversioned, s.loadRestricted)
		h.OtherStores["search index"] = s.index.ping
		h.Workers.AfterStop(s.index.close)
		h.Workers.Go(s.runErasures)
		s.declareChecks(h)
	}
	Consumers.Start(h, s)
	return s
}

// IsSearchable reports whether the site has an index, even one that is down or still being built.
func (s *Service) IsSearchable() bool { return s.index != nil }
