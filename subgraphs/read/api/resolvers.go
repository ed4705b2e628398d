package api

import (
	"context"

	"madang/contract/event"
	"madang/contract/viewer"
	"madang/graph"
	"madang/internal/batch"
	"madang/internal/ids"
	"madang/subgraphs/read"
)

type resolver struct{ reads *read.Service }

// These stand apart because their methods' names would clash with the root's, or each other's.
type (
	queryResolver        resolver
	subscriptionResolver resolver
	countsResolver       resolver
)

func (r resolver) Query() QueryResolver                 { return queryResolver(r) }
func (r resolver) Board() BoardResolver                 { return r }
func (r resolver) Subscription() SubscriptionResolver   { return subscriptionResolver(r) }
func (r resolver) ArticleCounts() ArticleCountsResolver { return countsResolver(r) }
func (r resolver) Entity() EntityResolver               { return r }

func (r queryResolver) Boards(ctx context.Context, first int, after *string) (*BoardConnection, error) {
	slice, err := read.BoardList.Slice(first, after)
	if err != nil {
		return nil, err
	}
	page, err := r.reads.BoardSlice(ctx, viewer.From(ctx), slice)
	return graph.ConnectFilled(slice, page, presentBoard), err
}

func (r queryResolver) Board(ctx context.Context, slug string) (*Board, error) {
	board, err := r.reads.BoardBySlug(ctx, viewer.From(ctx), slug)
	return graph.Present(board, err, presentBoard)
}

func (r queryResolver) Article(ctx context.Context, id string) (*Article, error) {
	article, err := r.reads.Article(ctx, viewer.From(ctx), graph.ParseArticleID(id))
	return graph.Present(article, err, presentArticle)
}

func (r queryResolver) LatestArticles(ctx context.Context, first int, after *string, order ArticleOrder) (*ArticleConnection, error) {
	return resolver(r).list(ctx, 0, first, after, order)
}

func (r resolver) Articles(ctx context.Context, board *Board, first int, after *string, order ArticleOrder) (*ArticleConnection, error) {
	return r.list(ctx, board.source.ID, first, after, order)
}

func (r resolver) list(ctx context.Context, board ids.ID, first int, after *string, order ArticleOrder) (*ArticleConnection, error) {
	list := read.List{Board: board, ByActivity: order == ArticleOrderActive}
	slice, err := list.Cursors().Slice(first, after)
	if err != nil {
		return nil, err
	}
	page, err := r.reads.ArticleSlice(ctx, viewer.From(ctx), list, slice)
	return graph.ConnectFilled(slice, page, presentArticle), err
}

func (r resolver) ArticlesBeside(ctx context.Context, board *Board, articleID string, side Side, first int) (*ArticleConnection, error) {
	list, edge := read.List{Board: board.source.ID}, graph.ParseArticleID(articleID).ID
	slice, err := list.Cursors().Slice(first, nil)
	if err != nil || edge <= 0 {
		return nil, err
	}
	slice.After = ids.Join(edge)
	var page graph.Stretch[read.Article]
	if side == SideNewer {
		page, err = r.reads.NewerSlice(ctx, viewer.From(ctx), list.Board, slice)
	} else {
		page, err = r.reads.ArticleSlice(ctx, viewer.From(ctx), list, slice)
	}
	return graph.ConnectFilled(slice, page, presentArticle), err
}

func (r resolver) ArticlePage(ctx context.Context, board *Board, page, size int) (*ArticlePage, error) {
	numbered, err := graph.NewNumbered(page, size)
	if err != nil {
		return nil, err
	}
	articles, links, err := r.reads.ArticlePage(ctx, viewer.From(ctx), board.source.ID, numbered)
	return &ArticlePage{Items: batch.Convert(articles, presentArticle), Links: links}, err
}

func (r resolver) PinnedArticles(ctx context.Context, board *Board) ([]*Article, error) {
	return graph.Items(ctx, batch.Convert(r.reads.Pinned(ctx, viewer.From(ctx), board.source), presentArticle)), nil
}

func (r resolver) FindManyArticleByIDs(ctx context.Context, keys []*ArticleByIDsInput) ([]*Article, error) {
	refs := batch.Map(keys, func(key *ArticleByIDsInput) event.ArticleRef { return graph.ParseArticleID(key.ID) })
	return graph.Items(ctx, batch.Convert(r.reads.Articles(ctx, viewer.From(ctx), refs), presentArticle)), nil
}

func (r resolver) FindManyBoardByIDs(ctx context.Context, keys []*BoardByIDsInput) ([]*Board, error) {
	boards := batch.Map(keys, func(key *BoardByIDsInput) ids.ID { return graph.ParseBoardID(key.ID) })
	return graph.Items(ctx, batch.Convert(r.reads.Boards(ctx, viewer.From(ctx), boards), presentBoard)), nil
}

func (r countsResolver) Article(ctx context.Context, counts *ArticleCounts) (*Article, error) {
	if counts.Deleted {
		return nil, nil
	}
	return queryResolver(r).Article(ctx, counts.ArticleID)
}

func (r subscriptionResolver) ArticleCounts(ctx context.Context, articleIDs []string) (<-chan *ArticleCounts, error) {
	subscription, err := r.reads.WatchCounts(ctx, viewer.From(ctx), batch.Map(articleIDs, graph.ParseArticleID))
	if err != nil {
		return nil, err
	}
	return graph.Stream(ctx, subscription, presentCounts), nil
}

func (r subscriptionResolver) ArticleCreated(ctx context.Context, boardID *string) (<-chan *Article, error) {
	var board *ids.ID
	if boardID != nil {
		board = new(graph.ParseBoardID(*boardID))
	}
	subscription, err := r.reads.WatchCreated(ctx, viewer.From(ctx), board)
	if err != nil {
		return nil, err
	}
	return graph.Stream(ctx, subscription, func(a *read.Appearance) *Article { return presentArticle(r.reads.Appeared(a)) }), nil
}
