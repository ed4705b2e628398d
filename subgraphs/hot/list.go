package hot

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"madang/contract/call"
	"madang/contract/event"
	"madang/contract/viewer"
	"madang/graph"
	"madang/internal/batch"
	"madang/internal/ids"
)

const (
	// topSize leaves room for articles to drop out of the longest page before SQL is needed.
	topSize = 2 * graph.MaxPageSize
	// maxReads bounds how often a list is read on because its entries were out of date.
	maxReads = 10
)

// Top returns the highest articles of a date, or without one of today and yesterday together. board
// is nil for the whole site.
func (s *Service) Top(ctx context.Context, by viewer.Viewer, date *time.Time, board *ids.ID, first int) ([]Ranked, error) {
	if err := graph.CheckRange("first", first, graph.MaxPageSize); err != nil {
		return nil, err
	}
	var on ids.ID
	if board != nil {
		// Check that the board exists, or each made-up ID would leave a list in the cache.
		found, err := call.CachedBoards.Do(ctx, s.peers, []ids.ID{*board})
		if err != nil || call.RequireBoard(by, found[0]) != nil {
			return nil, cmp.Or(err, call.ErrNoBoard)
		}
		on = *board
	}
	var merged []Ranked
	for _, day := range s.calendar.daysFor(date) {
		top, err := s.top(ctx, by, list{day: day, board: on}, first)
		if err != nil {
			return nil, err
		}
		merged = append(merged, top...)
	}
	slices.SortFunc(merged, func(a, b Ranked) int {
		return cmp.Or(cmp.Compare(b.Score, a.Score), cmp.Compare(b.Article.ID, a.Article.ID))
	})
	merged = merged[:min(first, len(merged))]
	for i := range merged {
		merged[i].Score = min(merged[i].Score, maxScore)
	}
	return merged, nil
}

// top returns a list's highest articles, in no order and perhaps with some extra ones. A cached entry may be
// out of date, if its event is being applied or was cut short, so each is replaced by its article's latest
// rank. An article may then have fallen, or be out of sight. In that case top reads further down the list, until
// it has enough articles that rank above all the unread entries.
func (s *Service) top(ctx context.Context, by viewer.Viewer, l list, first int) ([]Ranked, error) {
	before, limit, listed := "", first, map[ids.ID]Ranked{}
	for range maxReads {
		entries, err := s.tops.Page(ctx, l, before, limit)
		if err != nil {
			return nil, err
		}
		isLast := len(entries) < limit
		ranked := s.latestRanks(ctx, l, batch.Map(entries, parseEntry))
		states, err := call.ArticleStates(ctx, s.peers, batch.Map(ranked, func(r Ranked) event.ArticleRef { return r.Article }))
		if err != nil {
			return nil, err
		}
		for i, r := range ranked {
			if !states[i].IsListed(by, l.board) {
				limit = graph.MaxPageSize // A spammer's articles go many at a time.
				delete(listed, r.Article.ID)
			} else if r.Revision > listed[r.Article.ID].Revision {
				listed[r.Article.ID] = r
			}
		}
		if isLast {
			break
		}
		before = entries[len(entries)-1]
		if countAtOrAbove(before, listed) >= first {
			break
		}
	}
	return slices.DeleteFunc(slices.Collect(maps.Values(listed)), func(r Ranked) bool { return r.Score == 0 }), nil
}

func countAtOrAbove(entry string, listed map[ids.ID]Ranked) (count int) {
	for _, r := range listed {
		if r.entry() >= entry {
			count++
		}
	}
	return count
}

// latestRanks replaces each rank with its article's latest one, and corrects the cached list too.
func (s *Service) latestRanks(ctx context.Context, l list, ranked []Ranked) []Ranked {
	for i, latest := range s.ranks.Get(ctx, batch.Map(ranked, func(r Ranked) ids.ID { return r.Article.ID })) {
		if listed, current := ranked[i], latest.Value; current != nil && current.Revision > listed.Revision {
			ranked[i] = *current
			if !l.holds(*current) || s.tops.Add(ctx, current.entry(), l) == nil {
				_ = s.tops.Remove(ctx, l, listed.entry()) // Otherwise the next reader does it.
			}
		}
	}
	return ranked
}
