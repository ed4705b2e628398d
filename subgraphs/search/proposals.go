package search

import (
	"context"
	"slices"

	"madang/contract/event"
	"madang/subgraphs/search/index"
)

// topUp is how many more posts the engine is asked for, when some that it proposed were left out.
const topUp = 500

// proposals is the engine's hits for one search, read as they are needed.
type proposals struct {
	index   *store
	request index.Request
	unread  []index.Hit
	ended   bool
	// given keeps a post from coming twice, when the ranking changes between two reads.
	given map[event.PostRef]bool
}

// start reads the first hits after a position. A later page by relevance gets the whole list, to find its place in.
func (p *proposals) start(ctx context.Context, after position, limit int) error {
	p.given = map[event.PostRef]bool{}
	if after.shown == 0 || p.request.Order == index.Newest {
		p.request.After.Post = after.post
		return p.read(ctx, limit)
	}
	err := p.read(ctx, index.MaxRanked)
	p.ended = true
	return err
}

func (p *proposals) read(ctx context.Context, limit int) (err error) {
	p.request.Limit = limit
	if p.unread, err = p.index.search(ctx, p.request); err != nil {
		return err
	}
	if p.ended = len(p.unread) < limit; !p.ended {
		p.request.After = p.unread[limit-1]
	}
	p.unread = slices.DeleteFunc(p.unread, func(hit index.Hit) bool { return p.given[hit.Post] })
	return nil
}

// next gives up to count posts, and none at the end.
func (p *proposals) next(ctx context.Context, count int) ([]index.Hit, error) {
	for len(p.unread) == 0 && !p.ended {
		if err := p.read(ctx, topUp); err != nil {
			return nil, err
		}
	}
	count = min(count, len(p.unread))
	hits := p.unread[:count]
	p.unread = p.unread[count:]
	for _, hit := range hits {
		p.given[hit.Post] = true
	}
	return hits, nil
}
