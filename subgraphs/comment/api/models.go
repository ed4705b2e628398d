package api

import (
	"context"
	"time"

	"madang/event"
	"madang/graph"
	"madang/internal/batch"
	"madang/internal/markdown"
	"madang/subgraphs/comment"
	"madang/subgraphs/comment/path"
)

// The lists of comments.
type (
	CommentConnection = graph.Connection[Comment]
	CommentEdge       = graph.Edge[Comment]
	CommentPage       = graph.Page[Comment]
)

// Article is only a key here. Its fields have resolvers.
type Article struct{ ID string }

// IsEntity marks the type for gqlgen.
func (Article) IsEntity() {}

// Comment is a comment as the API shows it.
type Comment struct {
	ID             string
	ParentID, Body *string
	Depth, Version int
	Deleted        bool
	CreatedAt      time.Time
	EditedAt       *time.Time
	Author         *User
	Article        *Article
	source         *comment.Comment
}

// BodyHTML renders only when it is asked for.
func (c *Comment) BodyHTML() *string {
	if c.Body == nil {
		return nil
	}
	return new(markdown.HTML(*c.Body))
}

// PageNumber resolves the field.
func (c *Comment) PageNumber(ctx context.Context, size int) (*int, error) {
	number, err := c.source.PageNumber(ctx, size)
	return &number, err
}

func present(c *comment.Comment) *Comment {
	shown := &Comment{
		ID: graph.CommentID(event.CommentRef{ID: c.ID, Article: c.ArticleID}), Depth: path.Path(c.Path).Depth(),
		Version: c.Version, Deleted: c.Deleted, CreatedAt: c.ID.Time(), EditedAt: c.EditedAt,
		Article: &Article{ID: graph.ArticleID(c.Article)}, source: c,
	}
	if c.ParentID != 0 {
		shown.ParentID = new(graph.CommentID(event.CommentRef{ID: c.ParentID, Article: c.ArticleID}))
	}
	if !c.Deleted {
		shown.Body, shown.Author = &c.Body, &User{ID: graph.UserID(c.AuthorID)}
	}
	return shown
}

func presentAll(comments []*comment.Comment) []batch.Result[Comment] {
	return batch.Found(batch.Map(comments, present))
}

func presentChange(change *comment.Change) *CommentChange {
	shown := &CommentChange{Kind: ChangeKind(change.Kind), CommentID: graph.CommentID(change.Ref)}
	if change.Comment != nil {
		shown.Comment = present(change.Comment)
	}
	return shown
}

func payload(c *comment.Comment) *CommentPayload { return &CommentPayload{Comment: present(c)} }
