package read

import (
	"context"

	"madang/contract/call"
	"madang/contract/event"
	"madang/internal/batch"
	"madang/internal/cache"
	"madang/internal/events/handoff"
)

func (s *Service) applyBoard(ctx context.Context, change event.BoardChange) error {
	board := change.Board
	if board.Version > 1 {
		defer s.bus.Announce(event.SightChanged, 0)
	}
	if _, err := s.settings.Put(ctx, board.ID, &board); err != nil {
		return err
	}
	if _, err := s.slugs.Put(ctx, board.Slug, &board.ID); err != nil {
		return err
	}
	return s.directory.Expire(ctx, firstPage)
}

func (s *Service) applyArticle(ctx context.Context, change event.ArticleChange) error {
	ref := change.Article.ArticleRef
	if change.Before != nil || change.Article.State().IsFinal() {
		// Subscribers must hear of it even if the cache is down. They then ask the article's owner.
		defer s.bus.Announce(event.CountsChanged, ref.ID)
		defer s.bus.Announce(event.SightChanged, ref.ID)
	}
	if _, err := s.bodies.Put(ctx, ref, &call.Body{Version: change.Article.Version, Markdown: change.Body}); err != nil {
		return err
	}
	// Adding before the summary is put, and mending after, leaves the window right however the create and
	// later changes interleave.
	if change.IsCreate() {
		if err := s.newest.Add(ctx, refText(ref), ref.Board); err != nil {
			return err
		}
	}
	current, err := s.summaries.Put(ctx, ref, &change.Article)
	if err != nil {
		return err
	}
	switch {
	case current.State().IsFinal():
		err = s.newest.Remove(ctx, ref.Board, refText(ref))
	case change.BoardCount != nil && current.Changes > 0:
		// It may leave the list and come back, and those events could be applied in either order.
		err = s.newest.Drop(ctx, ref.Board)
	}
	if change.BoardCount != nil && err == nil {
		_, err = s.articleCounts.Put(ctx, ref.Board, change.BoardCount)
	}
	return err
}

func (s *Service) applyBoardList(ctx context.Context, change event.BoardListChange) error {
	if err := s.newest.Drop(ctx, change.Board); err != nil {
		return err
	}
	_, err := s.articleCounts.Put(ctx, change.Board, &change.Articles)
	return err
}

func (s *Service) applyLikes(ctx context.Context, change event.LikeChange) error {
	if change.Comment != 0 {
		return nil
	}
	return s.applyCount(ctx, s.likes, change.Article, change.Likes)
}

func (s *Service) applyThread(ctx context.Context, change event.ThreadChange) error {
	if change.Closed {
		return nil // The article's own event tells of the delete.
	}
	return s.applyCount(ctx, s.comments, change.Article, change.Comments)
}

// countPart is the like counts, or the comment counts.
type countPart = *cache.Part[event.ArticleRef, event.Count]

type countChange struct {
	article event.ArticleRef
	count   *event.Count
}

// applyCount announces a repeat too, since the first attempt may have died before it could. It even
// announces a failure: with the cache down, listeners read the count from its owner.
func (s *Service) applyCount(ctx context.Context, part countPart, article event.ArticleRef, count event.Count) error {
	defer s.bus.Announce(event.CountsChanged, article.ID)
	change := countChange{article, &count}
	if handoff.IsAwaited(ctx) {
		// In a batch, the writer could wait behind other articles' events and their Redis nodes.
		return putCounts(ctx, part, []countChange{change})
	}
	_, err := s.countChanges.Do(ctx, part, change)
	return err
}

func putCounts(ctx context.Context, part countPart, changes []countChange) error {
	_, err := part.PutAll(ctx,
		batch.Map(changes, func(c countChange) event.ArticleRef { return c.article }),
		batch.Map(changes, func(c countChange) *event.Count { return c.count }))
	return err
}
