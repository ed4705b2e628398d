package search

import (
	"context"
	"crypto/rand"

	"madang/contract/event"
	"madang/internal/admin/identity"
	"madang/internal/fault"
)

// gapStamp changes whenever the site has run without its index, which must then be filled again.
const gapStamp = "search_gap"

// ifIndexed drops the events of a site that has no index. The broker would otherwise keep them for ever.
func ifIndexed[T any](apply func(*Service, context.Context, T) error) func(*Service, context.Context, T) error {
	return func(s *Service, ctx context.Context, change T) error {
		if s.index == nil {
			return s.noteGap(ctx)
		}
		return apply(s, ctx, change)
	}
}

func (s *Service) noteGap(ctx context.Context) error {
	if s.gapNoted.Load() {
		return nil
	}
	if err := identity.Set(ctx, s.stamps, gapStamp, rand.Text()); err != nil {
		return fault.Outage("the event broker", err)
	}
	s.gapNoted.Store(true)
	return nil
}

func (s *Service) applyArticle(ctx context.Context, change event.ArticleChange) error {
	told := articleEntry(&change.Article)
	// A lock, say, changes nothing that is indexed. That can be told without asking for the text.
	if !change.IsCreate() && change.Before == nil && !told.State.IsFinal() {
		stored, err := s.index.entries(ctx, []event.PostRef{told.Post})
		if err != nil || serves(stored[told.Post], told) {
			return err
		}
	}
	return s.queue(ctx, told.Post)
}

func (s *Service) applyThread(ctx context.Context, change event.ThreadChange) error {
	comment := change.Subject()
	if comment.ID == 0 {
		return nil // Only the count has changed.
	}
	return s.queue(ctx, comment.Post())
}

func (s *Service) queue(ctx context.Context, post event.PostRef) error {
	_, err := s.changed.DoOrAlone(ctx, struct{}{}, post)
	return err
}

func (s *Service) applyBoard(ctx context.Context, _ event.BoardChange) error {
	return s.restricted.Expire(ctx, struct{}{})
}
