package api

import (
	"context"

	"madang/contract/event"
	"madang/contract/viewer"
	"madang/graph"
	"madang/internal/batch"
	"madang/subgraphs/comment"
)

type resolver struct{ comments *comment.Service }

// These stand apart because their methods' names would clash with the root's, or each other's.
type (
	queryResolver resolver
	userResolver  resolver
)

func (r resolver) Query() QueryResolver               { return queryResolver(r) }
func (r resolver) Mutation() MutationResolver         { return r }
func (r resolver) Subscription() SubscriptionResolver { return r }
func (r resolver) Entity() EntityResolver             { return r }
func (r resolver) Article() ArticleResolver           { return r }
func (r resolver) Comment() CommentResolver           { return r }
func (r resolver) User() UserResolver                 { return userResolver(r) }

func (r queryResolver) Comment(ctx context.Context, id string) (*Comment, error) {
	found, err := r.comments.Find(ctx, viewer.From(ctx), graph.ParseCommentID(id))
	return graph.Present(found, err, presenterOf(ctx).one)
}

func (r queryResolver) ArticleOfComment(ctx context.Context, commentID string) (*Article, error) {
	found, err := r.comments.FindArticle(ctx, viewer.From(ctx), graph.ParseCommentID(commentID))
	return graph.Present(found, err, presentArticle)
}

// IsEntity marks the type for gqlgen.
func (Comment) IsEntity() {}

func (r resolver) FindManyCommentByIDs(ctx context.Context, keys []*CommentByIDsInput) ([]*Comment, error) {
	refs := batch.Map(keys, func(key *CommentByIDsInput) event.CommentRef { return graph.ParseCommentID(key.ID) })
	return graph.Items(ctx, batch.Convert(r.comments.FindAll(ctx, viewer.From(ctx), refs), presenterOf(ctx).one)), nil
}

func (r resolver) FindManyArticleByIDs(ctx context.Context, keys []*ArticleByIDsInput) ([]*Article, error) {
	refs := batch.Map(keys, func(key *ArticleByIDsInput) event.ArticleRef { return graph.ParseArticleID(key.ID) })
	return graph.Items(ctx, batch.Convert(r.comments.SeenArticles(ctx, viewer.From(ctx), refs), presentArticle)), nil
}

func (resolver) FindManyUserByIDs(_ context.Context, keys []*UserByIDsInput) ([]*User, error) {
	return batch.Map(keys, func(key *UserByIDsInput) *User { return &User{ID: key.ID} }), nil
}

func (r userResolver) Comments(ctx context.Context, user *User, first int, after *string) (*CommentConnection, error) {
	slice, err := comment.AuthorList.Slice(first, after)
	if err != nil {
		return nil, err
	}
	page, err := r.comments.ByAuthor(ctx, viewer.From(ctx), graph.ParseUserID(user.ID), slice)
	return graph.ConnectFilled(slice, page, presenterOf(ctx).one), err
}

func (r resolver) Comments(ctx context.Context, article *Article, first int, after *string) (*CommentConnection, error) {
	return inThreadOrder(ctx, r.comments.Slice, article.state, first, after)
}

func (r resolver) TopComments(ctx context.Context, article *Article, first int, after *string) (*CommentConnection, error) {
	return inThreadOrder(ctx, r.comments.TopLevel, article.state, first, after)
}

func (r resolver) Replies(ctx context.Context, parent *Comment, first int, after *string) (*CommentConnection, error) {
	return inThreadOrder(ctx, r.comments.Replies, parent.source, first, after)
}

func inThreadOrder[Of any](
	ctx context.Context, read func(context.Context, Of, graph.Slice) ([]*comment.Comment, error), of Of, first int, after *string,
) (*CommentConnection, error) {
	slice, err := comment.List.Slice(first, after)
	if err != nil {
		return nil, err
	}
	comments, err := read(ctx, of, slice)
	return graph.Connect(slice, batch.Map(comments, func(c *comment.Comment) string { return c.Path }), presenterOf(ctx).all(comments)), err
}

func (r resolver) ReplyCount(ctx context.Context, parent *Comment) (*int, error) {
	count, err := r.comments.ReplyCount(ctx, parent.source)
	return &count, err
}

func (r resolver) Revisions(ctx context.Context, of *Comment) ([]*Revision, error) {
	rows, isShown, err := r.comments.Revisions(ctx, viewer.From(ctx), of.source)
	if !isShown || err != nil {
		return nil, err
	}
	return batch.Map(rows, presentRevision), nil
}

func (r resolver) CommentPage(ctx context.Context, article *Article, page, size int) (*CommentPage, error) {
	numbered, err := graph.NewNumbered(page, size)
	if err != nil {
		return nil, err
	}
	comments, links, err := r.comments.Page(ctx, article.state, numbered)
	return &CommentPage{Items: presenterOf(ctx).all(comments), Links: links}, err
}

func (r resolver) CreateComment(ctx context.Context, input CreateCommentInput) (*CommentPayload, error) {
	draft := comment.Draft{Article: graph.ParseArticleID(input.ArticleID), Body: input.Body, IdempotencyKey: input.IdempotencyKey}
	if input.ParentID != nil {
		draft.Parent = new(graph.ParseCommentID(*input.ParentID))
	}
	created, err := r.comments.Create(ctx, viewer.From(ctx), draft)
	return graph.Present(created, err, presenterOf(ctx).payload)
}

func (r resolver) UpdateComment(ctx context.Context, input UpdateCommentInput) (*CommentPayload, error) {
	edited, err := r.comments.Edit(ctx, viewer.From(ctx), graph.ParseCommentID(input.ID), input.ExpectedVersion, input.Body)
	return graph.Present(edited, err, presenterOf(ctx).payload)
}

func (r resolver) DeleteComment(ctx context.Context, id string) (*DeletePayload, error) {
	left, err := r.comments.Delete(ctx, viewer.From(ctx), graph.ParseCommentID(id))
	placeholder, err := graph.Present(left, err, presenterOf(ctx).one)
	return &DeletePayload{DeletedID: id, Placeholder: placeholder}, err
}

func (r resolver) CommentChanged(ctx context.Context, articleID string) (<-chan *CommentChange, error) {
	subscription, err := r.comments.Watch(ctx, viewer.From(ctx), graph.ParseArticleID(articleID))
	if err != nil {
		return nil, err
	}
	return graph.Stream(ctx, subscription, presentChange), nil
}
