package api

import (
	"context"

	"madang/contract/event"
	"madang/graph"
	"madang/graph/present"
	"madang/subgraphs/article"
)

// The inputs are the use cases' own requests, with the ID that they are about.
type (
	CreateBoardInput = article.NewBoard
	UpdateBoardInput struct {
		ID string
		article.BoardUpdate
	}
	CreateArticleInput struct {
		BoardID string
		article.Draft
	}
	UpdateArticleInput struct {
		ID string
		article.Edit
	}
	AttachmentInput = article.AttachmentDraft
)

// Attachment is shared with the read subgraph.
type Attachment = present.Attachment

// Article is the article in a mutation's payload. This subgraph answers for these fields itself, so
// that the payload is right even if the read subgraph lags.
type Article struct {
	present.ArticleFields
	Body   string
	Board  *Board
	Author *User
}

// IsEntity marks the type for gqlgen.
func (Article) IsEntity() {}

// BodyHTML renders only when it is asked for.
func (a *Article) BodyHTML(ctx context.Context) (string, error) { return graph.HTML(ctx, a.Body) }

func articlePayload(change *event.ArticleChange) *ArticlePayload {
	a := &change.Article
	return &ArticlePayload{Article: &Article{
		ArticleFields: present.Article(a), Body: change.Body,
		Board: &Board{present.Board(&event.Board{ID: a.CurrentBoard()})}, Author: &User{ID: graph.UserID(a.Author)},
	}}
}

// Board is the board in a mutation's payload. Below an Article it has only its ID.
type Board struct{ present.BoardFields }

// IsEntity marks the type for gqlgen.
func (Board) IsEntity() {}

func boardPayload(b *event.Board) *BoardPayload {
	return &BoardPayload{Board: &Board{present.Board(b)}}
}
