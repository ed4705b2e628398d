package read

import (
	"context"
	"slices"

	"madang/contract/call"
	"madang/contract/event"
	"madang/contract/viewer"
	"madang/contract/visibility"
	"madang/graph"
	"madang/internal/batch"
	"madang/internal/ids"
)

const (
	// windowSize is the newest 1,000, and the one more that the links of ten full pages need.
	windowSize = 1001
	// pageAttempts bounds how often a numbered page is read again because its articles have left the list.
	pageAttempts = 4
)

// List is a list of articles by cursor: of a board that the viewer may read, or with zero of all such boards.
type List struct {
	Board      ids.ID
	ByActivity bool
}

// Cursors says what the list's cursors are. Those of one order are refused by the other.
func (l List) Cursors() graph.List {
	switch {
	case l.ByActivity:
		return graph.List{Name: "active", IsPosition: isRecentPosition}
	case l.Board == 0:
		return graph.List{Name: "latest", IsPosition: isRecentPosition}
	}
	return graph.ListByID("articles")
}

func isRecentPosition(text string) bool {
	var order, article ids.ID
	return ids.Split(text, &order, &article) && order > 0
}

// ArticleSlice reads a list from a cursor on.
func (s *Service) ArticleSlice(ctx context.Context, by viewer.Viewer, list List, slice graph.Slice) (graph.Stretch[Article], error) {
	return graph.Fill(ctx, slice, func(after string, limit int) (graph.Stretch[Article], error) {
		entries, err := s.entries(ctx, by, list, after, limit)
		if err != nil {
			return graph.Stretch[Article]{}, err
		}
		return s.keepListed(ctx, by, list.Board, entries)
	})
}

// entries reads a board's newest articles from a window here, which a writer updates before it returns. The
// other lists follow a moment later, and their owner keeps their windows.
func (s *Service) entries(ctx context.Context, by viewer.Viewer, list List, after string, limit int) (call.Recent, error) {
	if list.Board == 0 || list.ByActivity {
		wanted := call.RecentRange{Board: list.Board, Audience: visibility.AudienceOf(by), ByActivity: list.ByActivity, After: after, Limit: limit}
		return call.ListRecent.Do(ctx, s.peers, wanted)
	}
	entries, err := s.newest.Page(ctx, list.Board, after, limit)
	positions := batch.Map(entries, func(entry string) string { return entry[:ids.Width] })
	return call.Recent{Articles: batch.Map(entries, refOf), Positions: positions, Next: graph.NextAfter(positions, limit)}, err
}

// keepListed reads those of a list's articles that belong in it for this viewer. board is zero for the site's.
func (s *Service) keepListed(ctx context.Context, by viewer.Viewer, board ids.ID, list call.Recent) (stretch graph.Stretch[Article], err error) {
	belongs := func(state *call.ArticleState) bool { return state.IsListed(by, board) }
	if len(list.Articles) > graph.MaxPageSize+1 {
		if list, err = s.narrow(ctx, list, belongs); err != nil {
			return stretch, err
		}
	}
	for i, article := range s.articlesIf(ctx, list.Articles, belongs) {
		stretch.Add(list.Positions[i], article)
	}
	stretch.Next = list.Next
	return stretch, nil
}

// narrow cuts a top-up down to one page's worth. It asks the owner, to keep the rest out of the cache.
func (s *Service) narrow(ctx context.Context, list call.Recent, belongs func(*call.ArticleState) bool) (call.Recent, error) {
	states, err := call.LoadArticleStates.Do(ctx, s.peers, list.Articles)
	kept := call.Recent{Next: list.Next}
	for i, state := range states {
		if belongs(state) {
			kept.Articles, kept.Positions = append(kept.Articles, list.Articles[i]), append(kept.Positions, list.Positions[i])
		}
		if len(kept.Articles) > graph.MaxPageSize {
			kept.Next = list.Positions[i]
			break
		}
	}
	return kept, err
}

// ArticlePage reads a numbered page of a board. Such a page cannot be topped up, so if the window is behind
// and names deleted articles, it mends the window and reads again.
func (s *Service) ArticlePage(ctx context.Context, by viewer.Viewer, board ids.ID, page graph.Numbered) ([]batch.Result[Article], *graph.PageLinks, error) {
	for attempt := 1; ; attempt++ {
		block, err := s.block(ctx, board, page)
		if err != nil {
			return nil, nil, err
		}
		entries, links := graph.Cut(page, block)
		listed, err := s.keepListed(ctx, by, board, call.Recent{Articles: batch.Map(entries, refOf), Positions: entries})
		if err != nil || len(listed.Items) == len(entries) || attempt == pageAttempts {
			return listed.Items, links, err
		}
		left := slices.DeleteFunc(slices.Clone(entries), func(entry string) bool { return slices.Contains(listed.Positions, entry) })
		if !s.removeGone(ctx, board, left) {
			return listed.Items, links, nil
		}
	}
}

// removeGone takes the articles that are gone for good out of a window, and reports whether there were any. One
// that may come back is left to its event, as removing it here could undo its return.
func (s *Service) removeGone(ctx context.Context, board ids.ID, entries []string) bool {
	states, _ := s.states(ctx, batch.Map(entries, refOf)) // If that fails, nothing is known to be gone.
	var gone []string
	for i, state := range states {
		if state.IsGone() {
			gone = append(gone, entries[i])
		}
	}
	if len(gone) > 0 {
		_ = s.newest.Remove(ctx, board, gone...) // If the cache is down, the next list comes from the owner.
	}
	return len(gone) > 0
}

func (s *Service) block(ctx context.Context, board ids.ID, page graph.Numbered) ([]string, error) {
	offset, limit := page.Block()
	if offset+limit <= windowSize {
		entries, enough, err := s.newest.Cached(ctx, board, "", offset+limit)
		if enough || err != nil {
			return entries[min(offset, len(entries)):], err
		}
	}
	return s.askOwner(ctx, call.ArticleRange{Board: board, Offset: offset, Limit: limit})
}

func (s *Service) loadNewest(ctx context.Context, board ids.ID, before string, limit int) ([]string, error) {
	wanted := call.ArticleRange{Board: board, Limit: limit}
	ids.Split(before[:min(len(before), ids.Width)], &wanted.Before)
	return s.askOwner(ctx, wanted)
}

// askOwner returns a window's entries. Each starts with its position, which so sorts just below it.
func (s *Service) askOwner(ctx context.Context, wanted call.ArticleRange) ([]string, error) {
	articles, err := call.ListArticles.Do(ctx, s.peers, wanted)
	return batch.Map(articles, refText), err
}

func refOf(entry string) (ref event.ArticleRef) {
	ids.Split(entry, &ref.ID, &ref.Board)
	return ref
}
