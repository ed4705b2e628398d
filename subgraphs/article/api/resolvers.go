package api

import (
	"context"

	"madang/contract/viewer"
	"madang/graph"
	"madang/graph/present"
	"madang/internal/batch"
	"madang/subgraphs/article"
)

type resolver struct{ articles *article.Service }

func (r resolver) Query() QueryResolver       { return r }
func (r resolver) Mutation() MutationResolver { return r }
func (r resolver) Entity() EntityResolver     { return r }
func (r resolver) Article() ArticleResolver   { return r }

func (resolver) FindManyArticleByIDs(_ context.Context, keys []*ArticleByIDsInput) ([]*Article, error) {
	return batch.Map(keys, func(key *ArticleByIDsInput) *Article {
		return &Article{ArticleFields: present.ArticleFields{ID: key.ID}}
	}), nil
}

func (r resolver) Revisions(ctx context.Context, of *Article) ([]*Revision, error) {
	rows, isShown, err := r.articles.Revisions(ctx, viewer.From(ctx), graph.ParseArticleID(of.ID))
	if !isShown || err != nil {
		return nil, err
	}
	return batch.Map(rows, presentRevision), nil
}

func (resolver) RenderMarkdown(ctx context.Context, body string) (*string, error) {
	html, err := article.Preview(ctx, viewer.From(ctx), body)
	return &html, err
}

func (r resolver) ImportedArticle(ctx context.Context, oldURL string) (*Article, error) {
	found, err := r.articles.AtOldAddress(ctx, viewer.From(ctx), oldURL)
	return graph.Present(found, err, articleReference)
}

func (r resolver) CreateBoard(ctx context.Context, input CreateBoardInput) (*BoardPayload, error) {
	board, err := r.articles.CreateBoard(ctx, viewer.From(ctx), input)
	return graph.Present(board, err, boardPayload)
}

func (r resolver) UpdateBoard(ctx context.Context, input UpdateBoardInput) (*BoardPayload, error) {
	board, err := r.articles.UpdateBoard(ctx, viewer.From(ctx), graph.ParseBoardID(input.ID), input.BoardUpdate)
	return graph.Present(board, err, boardPayload)
}

func (r resolver) DeleteBoard(ctx context.Context, id string) (*DeletePayload, error) {
	return &DeletePayload{DeletedID: id}, r.articles.DeleteBoard(ctx, viewer.From(ctx), graph.ParseBoardID(id))
}

func (r resolver) CreateArticle(ctx context.Context, input CreateArticleInput) (*ArticlePayload, error) {
	created, err := r.articles.Create(ctx, viewer.From(ctx), graph.ParseBoardID(input.BoardID), input.Draft)
	return graph.Present(created, err, articlePayload)
}

func (r resolver) UpdateArticle(ctx context.Context, input UpdateArticleInput) (*ArticlePayload, error) {
	edited, err := r.articles.Edit(ctx, viewer.From(ctx), graph.ParseArticleID(input.ID), input.Edit)
	return graph.Present(edited, err, articlePayload)
}

func (r resolver) MoveArticle(ctx context.Context, articleID, boardID string) (*ArticlePayload, error) {
	moved, err := r.articles.Move(ctx, viewer.From(ctx), graph.ParseArticleID(articleID), graph.ParseBoardID(boardID))
	return graph.Present(moved, err, articlePayload)
}

func (r resolver) SetArticleLocked(ctx context.Context, articleID string, locked bool) (*ArticlePayload, error) {
	saved, err := r.articles.SetLocked(ctx, viewer.From(ctx), graph.ParseArticleID(articleID), locked)
	return graph.Present(saved, err, articlePayload)
}

func (r resolver) SetArticlePinned(ctx context.Context, articleID string, pinned bool) (*ArticlePayload, error) {
	saved, err := r.articles.SetPinned(ctx, viewer.From(ctx), graph.ParseArticleID(articleID), pinned)
	return graph.Present(saved, err, articlePayload)
}

func (r resolver) DeleteArticle(ctx context.Context, id string) (*DeletePayload, error) {
	return &DeletePayload{DeletedID: id}, r.articles.Delete(ctx, viewer.From(ctx), graph.ParseArticleID(id))
}
