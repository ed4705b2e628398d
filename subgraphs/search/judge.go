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
	texts, err := s.readable(ctx, by, request, proposed)
	for len(texts) > 0 && len(hits) < most && err == nil {
		next := min(len(texts), most-len(hits))
		var shown []*Hit
		shown, err = show(ctx, request.Query, texts[:next])
		hits, texts = append(hits, shown...), texts[next:]
	}
	return hits, err
}

// readable gives the texts of those posts that the viewer may read, and that pass the request's filters.
func (s *Service) readable(ctx context.Context, by viewer.Viewer, request *index.Request, proposed []index.Hit) ([]*call.Text, error) {
	posts, indexed := make([]event.PostRef, len(proposed)), make(map[event.PostRef]int, len(proposed))
	for i, hit := range proposed {
		posts[i], indexed[hit.Post] = hit.Post, hit.Revision>>changeBits
	}
	texts, err := s.texts(ctx, posts)
	if err != nil {
		return nil, err
	}
	texts = slices.DeleteFunc(texts, func(text *call.Text) bool {
		// An edited post waits for the index, even if it still matches. Its rank, or its absence from a search
		// that excludes a word, would tell what it said before.
		return text == nil || text.State != visibility.Live || text.Version != indexed[text.Post] ||
			request.Author != 0 && text.Author != request.Author
	})
	articles := batch.Distinct(batch.Map(texts, func(text *call.Text) event.ArticleRef { return text.Article }))
	states, err := call.ArticleStates(ctx, s.peers, articles)
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(texts, func(text *call.Text) bool {
		return !states[slices.Index(articles, text.Article)].IsListed(by, request.Board)
	}), nil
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
