package search

import (
	"context"

	"madang/contract/event"
)

// ifIndexed drops the events of a site that has no index. The broker would otherwise keep them for ever.
func ifIndexed[T any](apply func(*Service, context.Context, T) error) func(*Service, context.Context, T) error {
	return func(s *Service, ctx context.Context, change T) error {
		if err := s.claimEvents(ctx); err != nil || s.index == nil {
			return err
		}
		return apply(s, ctx, change)
	}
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
