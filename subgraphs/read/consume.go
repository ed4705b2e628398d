package read

import (
	"context"
	"maps"
	"slices"

	"madang/contract/call"
	"madang/contract/event"
	"madang/internal/batch"
	"madang/internal/cache"
	"madang/internal/cache/window"
	"madang/internal/coalesce"
	"madang/internal/events/handoff"
	"madang/internal/ids"
)

func (s *Service) applyBoard(ctx context.Context, change event.BoardChange) error {
	board := change.Board
	if board.Version > 1 {
		defer s.bus.Announce(event.SightChanged, 0)
	}
	if _, err := s.settings.Put(ctx, board.ID, &board); err != nil {
		return err
	}
	if !board.Deleted {
		if _, err := s.slugs.Put(ctx, board.Slug, &board.ID); err != nil {
			return err
		}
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
	// New articles come in crowds, and are applied together. On a cluster, one would then wait for another's
	// node, or fail with it.
	if !change.IsCreate() || s.isOnCluster {
		return s.putArticles(ctx, []event.ArticleChange{change})
	}
	queue := s.streamed
	if handoff.IsAwaited(ctx) {
		queue = s.handed
	}
	_, err := queue.Do(ctx, struct{}{}, change)
	return err
}

// articleQueue gathers new articles.
type articleQueue = *coalesce.Queue[struct{}, event.ArticleChange, struct{}]

func (s *Service) newArticleQueue() articleQueue {
	return coalesce.WithoutResults(func(ctx context.Context, _ struct{}, changes []event.ArticleChange) error {
		return s.putArticles(ctx, changes)
	})
}

func (s *Service) putArticles(ctx context.Context, changes []event.ArticleChange) error {
	refs := batch.Map(changes, func(c event.ArticleChange) event.ArticleRef { return c.Article.ArticleRef })
	if err := s.putBodies(ctx, changes); err != nil {
		return err
	}
	// Adding before the summaries are put, and mending after, leaves a window right however a create and later
	// changes interleave.
	var created []window.Change[ids.ID]
	counts := map[ids.ID]*event.Count{}
	for i, change := range changes {
		if change.IsCreate() && change.Article.State().IsListed() {
			created = append(created, window.Change[ids.ID]{List: refs[i].Board, Entry: refText(refs[i]), Action: window.Added})
		}
		if count, kept := change.BoardCount, counts[refs[i].Board]; count != nil && (kept == nil || count.Version > kept.Version) {
			counts[refs[i].Board] = count
		}
	}
	if err := s.newest.Apply(ctx, created); err != nil {
		return err
	}
	current, err := s.summaries.PutAll(ctx, refs, batch.Map(changes, func(c event.ArticleChange) *event.Article { return &c.Article }))
	for i := 0; i < len(current) && err == nil; i++ {
		err = s.mendWindow(ctx, changes[i], current[i])
	}
	if boards := slices.Collect(maps.Keys(counts)); len(boards) > 0 && err == nil {
		_, err = s.articleCounts.PutAll(ctx, boards, batch.Map(boards, func(board ids.ID) *event.Count { return counts[board] }))
	}
	return err
}

func (s *Service) putBodies(ctx context.Context, changes []event.ArticleChange) error {
	var refs []event.ArticleRef
	var bodies []*call.Body
	for _, c := range changes {
		if c.Body != "" || c.Article.State().IsFinal() {
			refs, bodies = append(refs, c.Article.ArticleRef), append(bodies, &call.Body{Version: c.Article.Version, Markdown: c.Body})
		}
	}
	if len(refs) == 0 {
		return nil
	}
	_, err := s.bodies.PutAll(ctx, refs, bodies)
	return err
}

// mendWindow takes the newest revision of the article that the cache knows, which may be newer than the change.
func (s *Service) mendWindow(ctx context.Context, change event.ArticleChange, current *event.Article) error {
	switch ref := change.Article.ArticleRef; {
	case current.State().IsFinal():
		return s.newest.Remove(ctx, ref.Board, refText(ref))
	case change.BoardCount != nil && current.Changes > 0:
		// It may leave the list and come back, and those events could be applied in either order.
		return s.newest.Drop(ctx, ref.Board)
	}
	return nil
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
