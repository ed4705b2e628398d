package hot

import (
	"context"

	"madang/contract/event"
	"madang/contract/visibility"
	"madang/ent/hotdb"
	"madang/internal/ids"
)

func (s *Service) applyArticle(ctx context.Context, change event.ArticleChange) error {
	article := &change.Article
	if change.Before == nil && article.State().IsListed() {
		return nil // A new article scores nothing, and an edit changes no count.
	}
	return s.update(ctx, article.ArticleRef, func(t *hotdb.Tally) bool {
		if article.Revision() <= t.ArticleRevision {
			return false
		}
		setPlace(t, article.Revision(), article.MovedTo, article.State())
		return true
	})
}

func setPlace(t *hotdb.Tally, revision int, movedTo ids.ID, state visibility.State) {
	t.ArticleRevision, t.MovedTo, t.Deleted, t.Withheld = revision, movedTo, state.IsFinal(), !state.IsFinal() && !state.IsListed()
}

func (s *Service) applyLikes(ctx context.Context, change event.LikeChange) error {
	if change.Comment != 0 {
		return nil
	}
	return s.update(ctx, change.Article, func(t *hotdb.Tally) bool { return takeIfNewer(&t.Likes, &t.LikesVersion, change.Likes) })
}

func (s *Service) applyThread(ctx context.Context, change event.ThreadChange) error {
	return s.update(ctx, change.Article, func(t *hotdb.Tally) bool {
		// An import closes a deleted article's thread, and no event of the article's own tells of that delete.
		t.Deleted = change.Closed
		return takeIfNewer(&t.Comments, &t.CommentsVersion, change.Comments) || change.Closed
	})
}

func (s *Service) applyViews(ctx context.Context, change event.ViewChange) error {
	return s.update(ctx, change.Article, func(t *hotdb.Tally) bool {
		// A view count only rises, so it serves as its own version.
		return takeIfNewer(&t.Views, &t.Views, event.Count{Value: change.Views, Version: change.Views})
	})
}

func takeIfNewer(value, version *int, count event.Count) bool {
	if count.Version <= *version {
		return false
	}
	*value, *version = count.Value, count.Version
	return true
}
