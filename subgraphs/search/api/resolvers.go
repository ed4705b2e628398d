package api

import (
	"context"

	"madang/contract/viewer"
	"madang/graph"
	"madang/internal/batch"
	"madang/internal/ids"
	"madang/subgraphs/search"
	"madang/subgraphs/search/index"
)

type resolver struct{ posts *search.Service }

func (r resolver) Query() QueryResolver   { return r }
func (r resolver) Entity() EntityResolver { return r }

var (
	kinds  = map[PostKind]index.Kind{PostKindArticle: index.Articles, PostKindComment: index.Comments}
	orders = map[SearchOrder]index.Order{SearchOrderRelevance: index.Relevance, SearchOrderNewest: index.Newest}
)

func (r resolver) Search(
	ctx context.Context, query string, boardID, authorID *string, kind *PostKind, order SearchOrder, first int, after *string,
) (*SearchConnection, error) {
	request := search.Request{Query: query, Board: optionalID(boardID, graph.ParseBoardID), Author: optionalID(authorID, graph.ParseUserID), Order: orders[order]}
	if kind != nil {
		request.Kind = kinds[*kind]
	}
	slice, err := search.List(request.Order).Slice(first, after)
	if err != nil || !r.posts.IsSearchable() {
		return nil, err
	}
	page, err := r.posts.Find(ctx, viewer.From(ctx), request, slice)
	if err != nil {
		return nil, err
	}
	hits := graph.ConnectFilled(slice, page, hitOf)
	return &SearchConnection{Nodes: hits.Nodes(ctx), PageInfo: hits.PageInfo}, nil
}

func optionalID(public *string, parse func(string) ids.ID) *ids.ID {
	if public == nil {
		return nil
	}
	return new(parse(*public))
}

func hitOf(hit *search.Hit) *SearchHit {
	var post Post = &Article{ID: graph.PostID(hit.Post)}
	if hit.Post.IsComment {
		post = &Comment{ID: graph.PostID(hit.Post)}
	}
	return &SearchHit{Post: post, SnippetHTML: &hit.SnippetHTML, TitleHTML: graph.Optional(hit.TitleHTML)}
}

func (r resolver) FindManySiteByIDs(_ context.Context, keys []*SiteByIDsInput) ([]*Site, error) {
	return batch.Map(keys, func(key *SiteByIDsInput) *Site { return &Site{ID: key.ID, Searchable: new(r.posts.IsSearchable())} }), nil
}
