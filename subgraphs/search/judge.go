package search

import (
	"cmp"
	"context"
	"slices"

	"golang.org/x/sync/errgroup"

	"madang/contract/call"
	"madang/contract/event"
	"madang/contract/viewer"
	"madang/contract/visibility"
	"madang/internal/batch"
	"madang/internal/panics"
	"madang/subgraphs/search/analysis"
	"madang/subgraphs/search/index"
)

// judge keeps the first of the posts that are hits as their owners now have them, up to most.
func (s *Service) judge(ctx context.Context, by viewer.Viewer, request *index.Request, proposed []index.Hit, most int) (hits []*Hit, err error) {
	texts, err := s.current(ctx, request, proposed)
	if err != nil {
		return nil, err
	}
	// Nearly all posts are readable, so the first are marked while that is asked.
	var (
		asking errgroup.Group
		unseen map[event.PostRef]bool
	)
	asking.Go(func() error {
		return panics.Catch(func() (err error) {
			unseen, err = s.unseen(ctx, by, request, texts)
			return err
		})
	})
	next := min(len(texts), most)
	hits, err = show(ctx, request.Query, texts[:next])
	if err := cmp.Or(asking.Wait(), err); err != nil {
		return nil, err
	}
	hits = slices.DeleteFunc(hits, func(hit *Hit) bool { return unseen[hit.Post] })
	texts = slices.DeleteFunc(texts[next:], func(text *call.Text) bool { return unseen[text.Post] })
	for len(texts) > 0 && len(hits) < most && err == nil {
		next = min(len(texts), most-len(hits))
		var shown []*Hit
		shown, err = show(ctx, request.Query, texts[:next])
		hits, texts = append(hits, shown...), texts[next:]
	}
	return hits, err
}

// current gives the texts of those posts that are live, are as the index has them, and are by the request's author.
func (s *Service) current(ctx context.Context, request *index.Request, proposed []index.Hit) ([]*call.Text, error) {
	posts, indexed := make([]event.PostRef, len(proposed)), make(map[event.PostRef]int, len(proposed))
	for i, hit := range proposed {
		posts[i], indexed[hit.Post] = hit.Post, hit.Revision>>changeBits
	}
	texts, err := s.texts(ctx, posts)
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(texts, func(text *call.Text) bool {
		// An edited post waits for the index, even if it still matches. Its rank, or its absence from a search
		// that excludes a word, would tell what it said before.
		return text == nil || text.State != visibility.Live || text.Version != indexed[text.Post] ||
			request.Author != 0 && text.Author != request.Author
	}), nil
}

// unseen finds the posts whose article is not listed for the viewer, or not on the request's board.
func (s *Service) unseen(ctx context.Context, by viewer.Viewer, request *index.Request, texts []*call.Text) (map[event.PostRef]bool, error) {
	articles := batch.Distinct(batch.Map(texts, func(text *call.Text) event.ArticleRef { return text.Article }))
	states, err := call.ArticleStates(ctx, s.peers, articles)
	if err != nil {
		return nil, err
	}
	unseen := map[event.PostRef]bool{}
	for _, text := range texts {
		if !states[slices.Index(articles, text.Article)].IsListed(by, request.Board) {
			unseen[text.Post] = true
		}
	}
	return unseen, nil
}

// show marks the query's words in each text, and leaves out those that do not match. That is a sixth of a
// page's time, so the two halves go side by side.
func show(ctx context.Context, query index.Query, texts []*call.Text) ([]*Hit, error) {
	var halves [2][]*Hit
	showHalf := func(half int, texts []*call.Text) error {
		for _, text := range texts {
			if err := ctx.Err(); err != nil {
				return err
			}
			if shown, matches := analysis.Show(query, titleOf(text), text.Body); matches {
				halves[half] = append(halves[half], &Hit{Post: text.Post, Shown: shown})
			}
		}
		return nil
	}
	var beside errgroup.Group
	middle := len(texts) / 2
	beside.Go(func() error { return panics.Catch(func() error { return showHalf(0, texts[:middle]) }) })
	err := cmp.Or(showHalf(1, texts[middle:]), beside.Wait())
	return slices.Concat(halves[:]...), err
}
