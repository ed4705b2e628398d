package search

import (
	"cmp"
	"context"
	"errors"
	"sync"

	"madang/contract/event"
	"madang/internal/admin/identity"
	"madang/internal/fault"
	"madang/subgraphs/search/analysis"
	"madang/subgraphs/search/index"
	"madang/subgraphs/search/index/opensearch"
	"madang/subgraphs/search/index/sqliteindex"
)

// store is the site's engine. That is opened when it is first needed, so that no start depends on it, and any
// failure of it is an outage, so that events wait for it.
type store struct {
	open   func(context.Context) (index.Engine, error)
	mu     sync.Mutex
	engine index.Engine
}

// newStore is nil if the settings name no engine.
func newStore(settings Settings, broker identity.Stamps) *store {
	switch {
	case settings.OpenSearch != "":
		return &store{open: func(ctx context.Context) (index.Engine, error) {
			site, err := identity.SiteID(ctx, broker)
			if site == "" {
				return nil, cmp.Or(err, errors.New("the site has yet to finish its first start"))
			}
			// With the ID in the name, two sites that share a namespace cannot repair away each other's posts.
			name := settings.Namespace + "_search_" + site
			return opensearch.New(opensearch.Config{URL: settings.OpenSearch, Secure: settings.Secure, Name: name, Version: analysis.Version})
		}}
	case settings.SearchFolder != "":
		return &store{open: func(ctx context.Context) (index.Engine, error) {
			// A caller's short deadline must not keep a slow disk from ever opening.
			return sqliteindex.Open(context.WithoutCancel(ctx), settings.SearchFolder, analysis.Version)
		}}
	}
	return nil
}

func (s *store) opened(ctx context.Context) (index.Engine, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.engine == nil {
		engine, err := s.open(ctx)
		if err != nil {
			return nil, err
		}
		s.engine = engine
	}
	return s.engine, nil
}

func (s *store) do(ctx context.Context, work func(index.Engine) error) error {
	engine, err := s.opened(ctx)
	if err == nil {
		err = work(engine)
	}
	if err != nil {
		return fault.Outage("search", err)
	}
	return nil
}

func (s *store) id(ctx context.Context) (id string, err error) {
	err = s.do(ctx, func(engine index.Engine) (err error) {
		id, err = engine.ID(ctx)
		return err
	})
	return id, err
}

func (s *store) ping(ctx context.Context) error {
	_, err := s.id(ctx)
	return err
}

func (s *store) entries(ctx context.Context, posts []event.PostRef) (entries map[event.PostRef]index.Entry, err error) {
	err = s.do(ctx, func(engine index.Engine) (err error) {
		entries, err = engine.Entries(ctx, posts)
		return err
	})
	return entries, err
}

func (s *store) search(ctx context.Context, request index.Request) (hits []index.Hit, err error) {
	err = s.do(ctx, func(engine index.Engine) (err error) {
		hits, err = engine.Search(ctx, request)
		return err
	})
	return hits, err
}

func (s *store) close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.engine != nil {
		_ = s.engine.Close() // Every write has been committed.
	}
}
