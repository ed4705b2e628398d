package hot

import (
	"cmp"
	"context"
	"slices"
	"time"

	"madang/graph"
	"madang/internal/batch"
	"madang/internal/fault"
	"madang/internal/ids"
)

const (
	// topSize leaves room for articles to drop out of the longest page before SQL is needed.
	topSize = 2 * graph.MaxPageSize
	// maxReads bounds how often a list is read on because its entries were out of date.
	maxReads = 10
)

// ErrNoBoard means that a list was asked for on a board that does not exist.
var ErrNoBoard = fault.New(fault.NotFound, "there is no such board")

// Top returns the highest articles of a date, or without one of today and yesterday together. board
// is nil for the whole site.
func (s *Service) Top(ctx context.Context, date *time.Time, board *ids.ID, first int) ([]Ranked, error) {
	if err := graph.CheckRange("first", first, graph.MaxPageSize); err != nil {
		return nil, err
	}
	var on ids.ID
	if board != nil {
		// Each made-up ID would otherwise leave a window behind.
		found, err := s.boards.One(ctx, *board)
		if found == nil {
			return nil, cmp.Or(err, ErrNoBoard)
		}
		on = found.ID
	}
	var merged []Ranked
	for _, day := range s.calendar.daysFor(date) {
		top, err := s.top(ctx, list{day: day, board: on}, first)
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

// top passes over entries that a newer revision has replaced. They are there while an event is being
// applied, or because that was cut short.
func (s *Service) top(ctx context.Context, l list, first int) (top []Ranked, err error) {
	before, listed := "", map[ids.ID]bool{}
	for range maxReads {
		entries, err := s.tops.Page(ctx, l, before, first)
		if err != nil {
			return nil, err
		}
		ranked := batch.Map(entries, parseEntry)
		var outdated []string
		for i, latest := range s.revisions.Get(ctx, batch.Map(ranked, func(r Ranked) ids.ID { return r.Article.ID })) {
			if r := ranked[i]; latest.Value != nil && *latest.Value > r.revision {
				outdated = append(outdated, entries[i])
			} else if !listed[r.Article.ID] {
				top, listed[r.Article.ID] = append(top, r), true
			}
		}
		_ = s.tops.Remove(ctx, l, outdated...) // Otherwise the next reader passes over them too.
		if len(top) >= first || len(entries) < first {
			break
		}
		before = entries[len(entries)-1]
	}
	return top, nil
}
