package view

import (
	"context"
	"fmt"

	"madang/contract/call"
	"madang/contract/event"
	"madang/ent/viewdb"
	"madang/ent/viewdb/viewcount"
	"madang/graph"
	"madang/internal/admin/verify"
	"madang/internal/batch"
	"madang/internal/host"
	"madang/internal/ids"
)

func (s *Service) declareChecks(h *host.Host) {
	call.CountSavedViews.Serve(h.Calls, s.savedViews)
	h.AddChecks(verify.Check[event.ArticleRef]{
		What: "view count", Stage: verify.Cached, Walk: verify.Keyset(verify.Itself, s.savedAfter), Compare: s.findBelowSaved, Repair: s.raiseToSaved,
	})
}

func (s *Service) savedAfter(ctx context.Context, last event.ArticleRef) ([]event.ArticleRef, error) {
	rows, err := s.db.Read.ViewCount.Query().Where(viewcount.IDGT(last.ID)).Order(viewcount.ByID()).Limit(verify.PageSize).All(ctx)
	return batch.Map(rows, func(row *viewdb.ViewCount) event.ArticleRef { return event.ArticleRef{ID: row.ID, Board: row.BoardID} }), err
}

func (s *Service) savedViews(ctx context.Context, refs []event.ArticleRef) ([]int, error) {
	articles := event.ArticleIDs(refs)
	rows, err := s.db.Read.ViewCount.Query().Where(viewcount.IDIn(articles...)).All(ctx)
	return verify.Values(articles, rows, func(row *viewdb.ViewCount) (ids.ID, int) { return row.ID, row.Views }), err
}

// findBelowSaved reads SQL first, so that a write-back in between cannot make the cache seem behind.
func (s *Service) findBelowSaved(ctx context.Context, articles []event.ArticleRef) (suspects []verify.Suspect[event.ArticleRef], err error) {
	saved, err := s.savedViews(ctx, articles)
	if err != nil {
		return nil, err
	}
	counts, err := s.live.Read(ctx, batch.Map(articles, s.viewed))
	for i, article := range articles {
		if live := counts[i]; live.Known && live.Views < saved[i] {
			suspects = append(suspects, verify.Differs(article, graph.ArticleID(article), live.Views, fmt.Sprint("at least ", saved[i])))
		}
	}
	return suspects, err
}

func (s *Service) raiseToSaved(ctx context.Context, articles []event.ArticleRef) error {
	saved, err := s.savedViews(ctx, articles)
	if err != nil {
		return err
	}
	_, err = s.live.Raise(ctx, batch.Map(articles, s.viewed), saved)
	return err
}
