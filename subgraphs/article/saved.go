package article

import (
	"context"

	"madang/contract/call"
	"madang/contract/event"
)

// Saved is an article as a write has left it.
type Saved struct {
	*event.ArticleChange
	Pinned bool
}

// savedOf fails if a delete came first.
func savedOf(change *event.ArticleChange, pinned bool) (*Saved, error) {
	if change.Article.State().IsFinal() {
		return nil, call.ErrNoArticle
	}
	return &Saved{ArticleChange: change, Pinned: pinned}, nil
}

// reload is for a write that has not touched the article's row.
func (s *Service) reload(ctx context.Context, ref event.ArticleRef, pinned bool) (*Saved, error) {
	row, err := find(ctx, s.db.Read, ref)
	if err != nil {
		return nil, err
	}
	return savedOf(changeOf(row), pinned)
}
