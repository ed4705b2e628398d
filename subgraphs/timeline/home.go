package timeline

import (
	"context"
	"slices"

	"madang/event"
	"madang/graph"
	"madang/graph/viewer"
	"madang/internal/batch"
	"madang/internal/ids"
	"madang/subgraphs/timeline/rows"
)

// Home reads the viewer's home timeline. If any part of it cannot be read, all of it fails, since a
// reader could not tell that a page was missing something.
func (s *Service) Home(ctx context.Context, by viewer.Viewer, slice graph.Slice) (Page, error) {
	merged, err := s.merged.One(ctx, by.User)
	if err != nil {
		return Page{}, err
	}
	return source{
		read: func(before string, limit int) ([]rows.Entry, error) {
			return s.readHome(ctx, by.User, *merged, before, limit)
		},
		keep: func(entries []rows.Entry) ([]rows.Entry, error) {
			followed, err := s.keepFollowed(ctx, by.User, entries)
			if err != nil {
				return nil, err
			}
			return s.keepLive(ctx, followed)
		},
	}.page(slice)
}

func (s *Service) readHome(ctx context.Context, reader ids.ID, merged []ids.ID, before string, limit int) ([]rows.Entry, error) {
	delivered, err := s.homes.Page(ctx, reader, before, limit)
	if err != nil {
		return nil, err
	}
	posted, err := s.posts.Pages(ctx, merged, before, limit)
	if err != nil {
		return nil, err
	}
	// What was delivered before its author was marked comes from both sides.
	all := slices.Compact(slices.Sorted(slices.Values(slices.Concat(append(posted, delivered)...))))
	slices.Reverse(all)
	horizon := s.horizon()
	return slices.DeleteFunc(batch.Map(all[:min(limit, len(all))], decode), func(e rows.Entry) bool { return e.Article.ID < horizon }), nil
}

// keepFollowed asks about this page's authors alone, so an unfollow holds at once, and the cost does
// not grow with how many the reader follows.
func (s *Service) keepFollowed(ctx context.Context, reader ids.ID, entries []rows.Entry) ([]rows.Entry, error) {
	if len(entries) == 0 {
		return nil, nil
	}
	authors := batch.Map(entries, func(e rows.Entry) ids.ID { return e.Author })
	slices.Sort(authors)
	followed, err := event.ListFollowed.Do(ctx, s.peers, event.FollowedQuery{Follower: reader, Among: slices.Compact(authors)})
	return slices.DeleteFunc(slices.Clone(entries), func(e rows.Entry) bool {
		return e.Author != reader && !slices.Contains(followed, e.Author)
	}), err
}
