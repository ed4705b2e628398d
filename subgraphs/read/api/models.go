package api

import (
	"context"

	"madang/contract/call"
	"madang/contract/viewer"
	"madang/graph"
	"madang/graph/present"
	"madang/internal/ids"
	"madang/subgraphs/read"
)

// The lists, and the types that need no presenting.
type (
	ArticleConnection = graph.Connection[Article]
	ArticleEdge       = graph.Edge[Article]
	ArticlePage       = graph.Page[Article]
	BoardConnection   = graph.Connection[Board]
	BoardEdge         = graph.Edge[Board]
	Attachment        = present.Attachment
)

// Article is an article as the API shows it. Its methods load their part only if they are called.
type Article struct {
	present.ArticleFields
	Author *User
	source *read.Article
}

func presentArticle(a *read.Article) *Article {
	return &Article{ArticleFields: present.Article(a.Article), Author: userOf(a.Author), source: a}
}

func (Article) IsEntity()                                         {}
func (a *Article) LikeCount(ctx context.Context) (*int, error)    { return a.source.Likes(ctx) }
func (a *Article) CommentCount(ctx context.Context) (*int, error) { return a.source.Comments(ctx) }

func (a *Article) Body(ctx context.Context) (string, error) {
	body, err := a.source.Body(ctx)
	if err != nil {
		return "", err
	}
	return graph.LongText(ctx, body)
}

func (a *Article) BodyHTML(ctx context.Context) (string, error) {
	body, err := a.source.Body(ctx)
	if err != nil {
		return "", err
	}
	return graph.PostHTML(ctx, a.source.Author, body)
}

func (a *Article) Pinned() bool { return a.source.Facts().Pinned }

func (a *Article) ViewerCanEdit(ctx context.Context) *bool {
	return new(a.source.Facts().MayEdit(viewer.From(ctx)) == nil)
}

func (a *Article) ViewerCanDelete(ctx context.Context) *bool {
	return new(viewer.From(ctx).MayDelete(a.source.Author) == nil)
}

func (a *Article) ViewerCanComment(ctx context.Context) *bool {
	return new(a.source.Facts().MayComment(viewer.From(ctx)) == nil)
}

func (a *Article) Board() *Board { return presentBoard(a.source.On) }

// Board is a board as the API shows it.
type Board struct {
	present.BoardFields
	source *read.Board
}

func presentBoard(b *read.Board) *Board {
	return &Board{BoardFields: present.Board(b.Board), source: b}
}

func (Board) IsEntity()                                         {}
func (b *Board) ArticleCount(ctx context.Context) (*int, error) { return b.source.ArticleCount(ctx) }

func (b *Board) ViewerCanPost(ctx context.Context) *bool {
	return new(call.MayPost(viewer.From(ctx), b.source.Board) == nil)
}

// ArticleCounts is one message of the subscription.
type ArticleCounts struct {
	ArticleID string
	Deleted   bool
	source    *read.Counts
}

func presentCounts(c *read.Counts) *ArticleCounts {
	return &ArticleCounts{ArticleID: graph.ArticleID(c.Article), Deleted: c.Deleted, source: c}
}

func (c *ArticleCounts) LikeCount() (*int, error)    { return c.show(c.source.Likes) }
func (c *ArticleCounts) CommentCount() (*int, error) { return c.show(c.source.Comments) }
func (c *ArticleCounts) ViewCount() (*int, error)    { return c.show(c.source.Views) }

func (c *ArticleCounts) show(tally read.Tally) (*int, error) {
	if c.Deleted {
		return nil, nil
	}
	return &tally.Value, tally.Err
}

// userOf is nil for a post that has no author.
func userOf(id ids.ID) *User {
	if id == 0 {
		return nil
	}
	return &User{ID: graph.UserID(id)}
}
