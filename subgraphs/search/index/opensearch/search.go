package opensearch

import (
	"context"
	"net/http"

	"madang/contract/event"
	"madang/internal/batch"
	"madang/subgraphs/search/index"
)

// Search implements index.Engine. The server stops a search when its connection closes.
func (x *Index) Search(ctx context.Context, request index.Request) (hits []index.Hit, err error) {
	if len(request.Query.Words) == 0 {
		return nil, nil
	}
	if request.Order == index.Relevance {
		return x.mostRelevant(ctx, request)
	}
	entries, err := x.newest(ctx, matching(request, tier{}), request.After.Post, request.Limit)
	return batch.Map(entries, func(entry index.Entry) index.Hit { return index.Hit{Post: entry.Post, Revision: entry.Revision} }), err
}

var newestFirst = []any{object{"id": "desc"}, object{"comment": "desc"}}

func (x *Index) newest(ctx context.Context, query object, after event.PostRef, limit int) ([]index.Entry, error) {
	body := object{"query": query, "sort": newestFirst, "size": limit}
	if after.ID != 0 {
		last := sourceOf(index.Document{Entry: index.Entry{Post: after}})
		body["search_after"] = []any{last.ID, last.Comment}
	}
	return x.search(ctx, body)
}

// mostRelevant asks for one tier after another. Adding a tier to the score would round the score away, as that is
// a 32-bit float.
func (x *Index) mostRelevant(ctx context.Context, request index.Request) (hits []index.Hit, err error) {
	end := min(request.After.Rank+request.Limit, index.MaxRanked)
	taken := map[event.PostRef]bool{}
	for _, tier := range tiersOf(request.Query) {
		if len(hits) >= end {
			break
		}
		entries, err := x.search(ctx, object{"query": matching(request, tier), "sort": append([]any{"_score"}, newestFirst...), "size": end - len(hits)})
		if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			// An edit between two requests may take a post to a later tier.
			if !taken[entry.Post] {
				hits, taken[entry.Post] = append(hits, index.Hit{Post: entry.Post, Revision: entry.Revision, Rank: len(hits) + 1}), true
			}
		}
	}
	return hits[min(request.After.Rank, len(hits)):], nil
}

func (x *Index) search(ctx context.Context, body object) (entries []index.Entry, err error) {
	var answer struct {
		Hits struct {
			Hits []struct {
				Source source `json:"_source"`
			}
		}
	}
	body["track_total_hits"] = false
	if err := x.ask(ctx, http.MethodPost, "_search?allow_partial_search_results=false&filter_path=hits.hits._source", body, &answer); err != nil {
		return nil, err
	}
	for _, hit := range answer.Hits.Hits {
		entries = append(entries, hit.Source.entry())
	}
	return entries, nil
}
