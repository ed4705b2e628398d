package api

import (
	"context"
	"slices"
	"sync"

	"madang/contract/event"
	"madang/contract/viewer"
	"madang/graph"
	"madang/internal/batch"
	"madang/internal/ids"
	"madang/subgraphs/like"
)

type resolver struct{ likes *like.Service }

func (r resolver) Mutation() MutationResolver { return r }
func (r resolver) Entity() EntityResolver     { return r }

func (r resolver) LikeArticle(ctx context.Context, articleID string) (*LikePayload, error) {
	return r.set(ctx, articleID, true)
}

func (r resolver) UnlikeArticle(ctx context.Context, articleID string) (*LikePayload, error) {
	return r.set(ctx, articleID, false)
}

func (r resolver) set(ctx context.Context, id string, liked bool) (*LikePayload, error) {
	count, err := r.likes.Set(ctx, viewer.From(ctx), graph.ParseArticleID(id), liked)
	return &LikePayload{Article: &Article{ID: id, LikeCount: &count, liked: func() (bool, error) { return liked, nil }}}, err
}

func (r resolver) FindManyArticleByIDs(ctx context.Context, keys []*ArticleByIDsInput) ([]*Article, error) {
	refs := batch.Map(keys, func(key *ArticleByIDsInput) event.ArticleRef { return graph.ParseArticleID(key.ID) })
	liked, err := r.likes.Liked(ctx, viewer.From(ctx), refs)
	return batch.Map(refs, func(ref event.ArticleRef) *Article {
		return &Article{ID: graph.ArticleID(ref), liked: func() (bool, error) { return slices.Contains(liked, ref.ID), err }}
	}), nil
}

func (r resolver) LikeComment(ctx context.Context, commentID string) (*CommentPayload, error) {
	return r.setOnComment(ctx, commentID, true)
}

func (r resolver) UnlikeComment(ctx context.Context, commentID string) (*CommentPayload, error) {
	return r.setOnComment(ctx, commentID, false)
}

func (r resolver) setOnComment(ctx context.Context, id string, liked bool) (*CommentPayload, error) {
	count, err := r.likes.SetOnComment(ctx, viewer.From(ctx), graph.ParseCommentID(id), liked)
	return &CommentPayload{Comment: &Comment{
		ID: id, count: func() (int, error) { return count, nil }, liked: func() (bool, error) { return liked, nil },
	}}, err
}

func (r resolver) FindManyCommentByIDs(ctx context.Context, keys []*CommentByIDsInput) ([]*Comment, error) {
	refs := batch.Map(keys, func(key *CommentByIDsInput) event.CommentRef { return graph.ParseCommentID(key.ID) })
	counts := sync.OnceValues(func() (map[ids.ID]int, error) { return r.likes.CommentCounts(ctx, viewer.From(ctx), refs) })
	liked := sync.OnceValues(func() ([]ids.ID, error) { return r.likes.LikedComments(ctx, viewer.From(ctx), refs) })
	return batch.Map(refs, func(ref event.CommentRef) *Comment {
		return &Comment{
			ID: graph.CommentID(ref),
			count: func() (int, error) {
				all, err := counts()
				return all[ref.ID], err
			},
			liked: func() (bool, error) {
				all, err := liked()
				return slices.Contains(all, ref.ID), err
			},
		}
	}), nil
}
