package api

import (
	"context"

	"madang/contract/event"
	"madang/ent/articledb"
	"madang/graph"
	"madang/graph/present"
	"madang/internal/ids"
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

// These are shared with other subgraphs.
type (
	Attachment = present.Attachment
	Revision   = present.Revision
)

// Article is the article in a mutation's payload. This subgraph answers for these fields itself, so
// that the payload is right even if the read subgraph lags. As an entity it has only its ID.
type Article struct {
	present.ArticleFields
	Body   string
	Pinned bool
	Board  *Board
	Author *User
	author ids.ID
}

// IsEntity marks the type for gqlgen.
func (Article) IsEntity() {}

// BodyHTML renders only when it is asked for.
func (a *Article) BodyHTML(ctx context.Context) (string, error) {
	return graph.PostHTML(ctx, a.author, a.Body)
}

func articleReference(ref *event.ArticleRef) *Article {
	return &Article{ArticleFields: present.ArticleFields{ID: graph.ArticleID(*ref)}}
}

func articlePayload(saved *article.Saved) *ArticlePayload {
	a := &saved.Article
	return &ArticlePayload{Article: &Article{
		ArticleFields: present.Article(a), Body: saved.Body, Pinned: saved.Pinned, author: a.Author,
		Board: &Board{present.Board(&event.Board{ID: a.CurrentBoard()})}, Author: userOf(a.Author),
	}}
}

func presentRevision(row *articledb.Revision) *Revision {
	return &Revision{Version: row.Version, Title: graph.Optional(row.Title), Markdown: row.Body, CreatedAt: row.WrittenAt}
}

// Board is the board in a mutation's payload. Below an Article it has only its ID.
type Board struct{ present.BoardFields }

// IsEntity marks the type for gqlgen.
func (Board) IsEntity() {}

func boardPayload(b *event.Board) *BoardPayload {
	return &BoardPayload{Board: &Board{present.Board(b)}}
}

// userOf is nil for a post that has no author.
func userOf(id ids.ID) *User {
	if id == 0 {
		return nil
	}
	return &User{ID: graph.UserID(id)}
}
