package timeline

import (
	"context"
	"slices"

	"madang/contract/call"
	"madang/contract/viewer"
	"madang/graph"
	"madang/internal/batch"
	"madang/internal/ids"
	"madang/subgraphs/timeline/rows"
)

const (
	manyUnfollowed = 250
	// maxAuthorsRead bounds the lists that one top-up reads, at a query or a few for each.
	maxAuthorsRead = 200
)

// Home reads the viewer's home timeline. If any part of it cannot be read, all of it fails, since a
// reader could not tell that a page was missing something.
func (s *Service) Home(ctx context.Context, by viewer.Viewer, slice graph.Slice) (Page, error) {
	merged, err := s.merged.One(ctx, by.User)
	if err != nil {
		return Page{}, err
	}
	home := &homePageReader{Service: s, by: by, merged: *merged}
	return source{
		read: func(before string, limit int) ([]rows.Entry, error) { return home.read(ctx, before, limit) },
		keep: func(entries []rows.Entry) ([]rows.Entry, error) { return home.keep(ctx, entries) },
	}.page(ctx, slice)
}

// homePageReader reads one page of a home timeline. An unfollow leaves the author's entries in the timeline,
// and they are filtered out on read. There may be any number of them. So once a page has skipped many, it
// reads on in the lists of the authors who are followed now.
type homePageReader struct {
	*Service
	by     viewer.Viewer
	merged []ids.ID
	// unfollowed counts the entries that were left out for their author.
	unfollowed int
	// authors is the reader and all whom they follow, or nil until that is needed.
	authors []ids.ID
}

func (h *homePageReader) read(ctx context.Context, before string, limit int) ([]rows.Entry, error) {
	if h.authors == nil && h.unfollowed >= manyUnfollowed {
		followed, err := call.ListFollowed.Do(ctx, h.peers, call.FollowedQuery{Follower: h.by.User})
		if err != nil {
			return nil, err
		}
		h.authors = append([]ids.ID{h.by.User}, followed...)
	}
	if h.authors == nil || len(h.authors) > maxAuthorsRead {
		return h.readHome(ctx, h.by.User, h.merged, before, limit)
	}
	return h.readAuthors(ctx, h.authors, before, limit)
}

func (h *homePageReader) keep(ctx context.Context, entries []rows.Entry) ([]rows.Entry, error) {
	followed, err := h.keepFollowed(ctx, h.by.User, entries)
	if err != nil {
		return nil, err
	}
	h.unfollowed += len(entries) - len(followed)
	return h.keepListed(ctx, h.by, followed)
}

// readAuthors merges authors' lists from the store, as far back as a home timeline reaches.
func (s *Service) readAuthors(ctx context.Context, authors []ids.ID, before string, limit int) (newest []rows.Entry, err error) {
	wanted := rangeBelow(before, limit)
	wanted.Since = s.horizon()
	for _, author := range authors {
		posts, err := s.rows.Posts(ctx, author, wanted)
		if err != nil {
			return nil, err
		}
		newest = append(newest, posts...)
		slices.SortFunc(newest, newestFirst)
		if len(newest) >= limit {
			newest = newest[:limit]
			wanted.Since = newest[limit-1].Article.ID // Nothing older can get in now.
		}
	}
	return newest, nil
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
	// An article that was delivered before its author became merged is in both lists, so drop duplicates.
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
	followed, err := call.ListFollowed.Do(ctx, s.peers, call.FollowedQuery{Follower: reader, Among: slices.Compact(authors)})
	return slices.DeleteFunc(slices.Clone(entries), func(e rows.Entry) bool {
		return e.Author != reader && !slices.Contains(followed, e.Author)
	}), err
}
