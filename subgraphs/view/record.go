package view

import (
	"context"
	"errors"
	"time"

	"madang/contract/call"
	"madang/contract/event"
	"madang/contract/viewer"
	"madang/internal/cache"
	"madang/internal/fault"
)

// quietFor is how long a visitor's further views of an article do not count.
const quietFor = 10 * time.Minute

var errSeedLost = errors.New("the cache did not keep the count")

// Record counts the viewer's view of an article, and returns its count.
func (s *Service) Record(ctx context.Context, by viewer.Viewer, article event.ArticleRef) (int, error) {
	if _, err := call.RequireArticle(ctx, call.CheckCachedArticle.Via(s.peers), by, article); err != nil {
		return 0, err
	}
	view := cache.View{Of: s.viewed(article), Visitor: by.Identity(), At: s.now(), Quiet: quietFor}
	count, counted, err := s.live.Record(ctx, view)
	if err == nil && !count.Known {
		// Reading the count seeds it. Counting from zero would start again below what SQL holds.
		if _, err := s.countViews(ctx, []event.ArticleRef{article}); err != nil {
			return 0, err
		}
		count, counted, err = s.live.Record(ctx, view)
	}
	if err == nil && !count.Known {
		err = errSeedLost
	}
	if err != nil {
		return 0, fault.Outage("view counting", err)
	}
	if counted {
		s.bus.Announce(event.CountsChanged, article.ID)
	}
	return count.Views, nil
}
