package search

import (
	"context"
	"slices"

	"madang/contract/call"
	"madang/contract/event"
	"madang/contract/viewer"
	"madang/graph"
	"madang/internal/batch"
	"madang/internal/ids"
	"madang/subgraphs/search/analysis"
	"madang/subgraphs/search/index"
)

// Request is a search, as a client words it.
type Request struct {
	Query string
	// Board and Author are nil for all, and zero for an ID that names nothing.
	Board, Author *ids.ID
	Kind          index.Kind
	Order         index.Order
}

// Hit is a post that the viewer may read, and that matches now.
type Hit struct {
	Post event.PostRef
	analysis.Shown
}

// Find returns a page of hits. The site must be searchable.
//
// It goes on until the page is full, the list ends or the time is up. graph.Fill would stop sooner, with a cursor
// past the posts that were left out, and so tell the viewer that those match.
func (s *Service) Find(ctx context.Context, by viewer.Viewer, asked Request, slice graph.Slice) (page graph.Stretch[Hit], err error) {
	query, err := analysis.Parse(asked.Query)
	if len(query.Words) == 0 || err != nil {
		return page, err
	}
	ctx, cancel := context.WithTimeout(ctx, s.timeout)
	defer cancel()
	if err := s.turns.take(ctx); err != nil {
		return page, err
	}
	defer s.turns.giveBack()
	request, err := s.narrow(ctx, by, asked, query)
	if request == nil || err != nil {
		return page, err
	}
	at := parsePosition(slice.After)
	proposals := proposals{index: s.index, request: *request}
	if err := proposals.start(ctx, at, slice.Limit()); err != nil {
		return page, err
	}
	skip, err := s.resume(ctx, by, &proposals, at)
	if err != nil {
		return page, err
	}
	for count := min(slice.Limit(), call.MaxTexts); len(page.Items) < slice.Limit(); count = call.MaxTexts {
		proposed, err := proposals.next(ctx, count)
		if len(proposed) == 0 || err != nil {
			return page, err
		}
		hits, err := s.judge(ctx, by, request, proposed, skip+slice.Limit()-len(page.Items))
		if err != nil {
			return page, err
		}
		skipped := min(skip, len(hits))
		skip -= skipped
		for _, hit := range hits[skipped:] {
			at = position{post: hit.Post, shown: at.shown + 1}
			page.Add(at.String(), batch.Result[Hit]{Value: hit})
		}
	}
	return page, nil
}

// resume takes a list by relevance past the cursor's post. If that is no longer a hit, the next one has its place,
// and resume says how many hits to skip. Going by the engine's list would tell which left-out posts are in it.
func (s *Service) resume(ctx context.Context, by viewer.Viewer, list *proposals, after position) (skip int, err error) {
	if after.shown == 0 || list.request.Order == index.Newest {
		return 0, nil
	}
	if last := slices.IndexFunc(list.unread, func(hit index.Hit) bool { return hit.Post == after.post }); last >= 0 {
		if hits, err := s.judge(ctx, by, &list.request, list.unread[last:last+1], 1); len(hits) > 0 || err != nil {
			list.unread = list.unread[last+1:]
			return 0, err
		}
	}
	return min(after.shown-1, index.MaxRanked), nil
}

// narrow is nil if a filter names nothing. A deleted user is nobody at once, while their posts still have them
// for an author.
func (s *Service) narrow(ctx context.Context, by viewer.Viewer, asked Request, query index.Query) (_ *index.Request, err error) {
	request := &index.Request{Query: query, Kind: asked.Kind, Order: asked.Order}
	if asked.Board != nil {
		if request.Board = *asked.Board; request.Board == 0 {
			return nil, nil
		}
	}
	if asked.Author != nil {
		request.Author = *asked.Author
		if exists, err := call.UserExists.Do(ctx, s.peers, request.Author); !exists || err != nil {
			return nil, err
		}
	}
	request.ExceptBoards, err = s.closedTo(ctx, by)
	return request, err
}
