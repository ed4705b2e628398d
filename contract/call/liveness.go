package call

import (
	"context"

	"madang/contract/event"
	"madang/internal/batch"
	"madang/internal/fault"
	"madang/internal/rpc"
)

// Liveness says of each article whether it exists and is not deleted. A subgraph that lists articles, or
// answers for their fields, must ask this for the whole page, because its own rows learn of a delete only
// later. The read subgraph answers, since it is updated before a delete returns. While it is down, the
// article subgraph does.
func Liveness(ctx context.Context, peers *rpc.Client, articles []event.ArticleRef) ([]bool, error) {
	if len(articles) == 0 {
		return nil, nil
	}
	live, err := AreLive.Do(ctx, peers, articles)
	if fault.Is(err, fault.Unavailable) {
		return UncachedLiveness(ctx, peers, articles)
	}
	return live, err
}

// UncachedLiveness is Liveness straight from the article subgraph. Use it for more articles than are worth
// caching.
func UncachedLiveness(ctx context.Context, peers *rpc.Client, articles []event.ArticleRef) ([]bool, error) {
	states, err := LoadArticleStates.Do(ctx, peers, articles)
	return batch.Map(states, func(state *ArticleState) bool { return state != nil && !state.Deleted }), err
}

// LiveEntities is Liveness for an entity resolver. It gives a slot for each article, nil unless that is live.
func LiveEntities(ctx context.Context, peers *rpc.Client, articles []event.ArticleRef) []batch.Result[event.ArticleRef] {
	live, err := Liveness(ctx, peers, articles)
	results := make([]batch.Result[event.ArticleRef], len(articles))
	for i := range results {
		if err != nil {
			results[i].Err = err
		} else if live[i] {
			results[i].Value = &articles[i]
		}
	}
	return results
}

// ErrNoArticle is the same for an article that was deleted and one that never was.
var ErrNoArticle = fault.New(fault.NoArticle, "there is no such article")

// RequireArticle fails with ErrNoArticle unless the article is live at this moment. Subgraphs ask before each
// write, and keep no copy that could lag, so that no comment or like is added after a delete has returned.
func RequireArticle(ctx context.Context, ask func(context.Context, event.ArticleRef) (ArticleStatus, error), ref event.ArticleRef) (ArticleStatus, error) {
	if ref.ID == 0 {
		return ArticleStatus{}, ErrNoArticle
	}
	status, err := ask(ctx, ref)
	if err == nil && !status.Live {
		err = ErrNoArticle
	}
	return status, err
}
