package api

import (
	"context"
	"time"

	"madang/contract/call"
	"madang/contract/event"
	"madang/contract/viewer"
	"madang/contract/visibility"
	"madang/ent/commentdb"
	"madang/graph"
	"madang/graph/present"
	"madang/internal/batch"
	"madang/internal/ids"
	"madang/subgraphs/comment"
	"madang/subgraphs/comment/path"
)

// The lists of comments, and a type that is shared with the article subgraph.
type (
	Revision          = present.Revision
	CommentConnection = graph.Connection[Comment]
	CommentEdge       = graph.Edge[Comment]
	CommentPage       = graph.Page[Comment]
)

// User is only a key here. Its field has a resolver.
type User struct{ ID string }

// IsEntity marks the type for gqlgen.
func (User) IsEntity() {}

// Article is one that the viewer sees. Its fields have resolvers.
type Article struct {
	ID    string
	state *call.ArticleState
}

func presentArticle(state *call.ArticleState) *Article {
	return &Article{ID: graph.ArticleID(state.ArticleRef), state: state}
}

// IsEntity marks the type for gqlgen.
func (Article) IsEntity() {}

// Comment is a comment as the API shows it.
type Comment struct {
	ID             string
	ParentID       *string
	Depth, Version int
	Deleted        bool
	State          visibility.State
	CreatedAt      time.Time
	EditedAt       *time.Time
	Author         *User
	AuthorName     *string
	Article        *Article
	source         *comment.Comment
}

// Body resolves the field.
func (c *Comment) Body(ctx context.Context) (*string, error) { return c.text(ctx, graph.LongText) }

// BodyHTML resolves the field.
func (c *Comment) BodyHTML(ctx context.Context) (*string, error) {
	return c.text(ctx, func(ctx context.Context, body string) (string, error) {
		return graph.PostHTML(ctx, c.source.AuthorID, body)
	})
}

func (c *Comment) text(ctx context.Context, show func(context.Context, string) (string, error)) (*string, error) {
	if c.Deleted {
		return nil, nil
	}
	text, err := show(ctx, c.source.Body)
	return &text, err
}

// ViewerCanEdit resolves the field.
func (c *Comment) ViewerCanEdit(ctx context.Context) *bool {
	return new(!c.Deleted && c.source.Article.MayEditComment(viewer.From(ctx), c.source.AuthorID) == nil)
}

// ViewerCanDelete resolves the field.
func (c *Comment) ViewerCanDelete(ctx context.Context) *bool {
	return new(!c.Deleted && viewer.From(ctx).MayDelete(c.source.AuthorID) == nil)
}

func presentRevision(row *commentdb.Revision) *Revision {
	return &Revision{Version: row.Version, Markdown: row.Body, CreatedAt: row.WrittenAt}
}

// PageNumber resolves the field.
func (c *Comment) PageNumber(ctx context.Context, size int) (*int, error) {
	number, err := c.source.PageNumber(ctx, size)
	return &number, err
}

// presenter shows comments to one viewer.
type presenter struct{ by viewer.Viewer }

func presenterOf(ctx context.Context) presenter { return presenter{viewer.From(ctx)} }

func (p presenter) one(c *comment.Comment) *Comment {
	shown := &Comment{
		ID: graph.CommentID(event.CommentRef{ID: c.ID, Article: c.ArticleID}), Depth: path.Path(c.Path).Depth(),
		Version: c.Version, Deleted: !c.IsWhole(p.by), State: c.State(p.by), CreatedAt: c.ID.TimeOr(c.CreatedAt), EditedAt: c.EditedAt,
		Article: presentArticle(c.Article), source: c,
	}
	if c.ParentID != 0 {
		shown.ParentID = new(graph.CommentID(event.CommentRef{ID: c.ParentID, Article: c.ArticleID}))
	}
	if !shown.Deleted {
		shown.Author, shown.AuthorName = userOf(c.AuthorID), graph.Optional(c.AuthorName)
	} else if !c.Deleted {
		shown.Version++ // As after a delete, from which a hide must not differ.
	}
	return shown
}

func (p presenter) all(comments []*comment.Comment) []batch.Result[Comment] {
	return batch.Found(batch.Map(comments, p.one))
}

func (p presenter) payload(c *comment.Comment) *CommentPayload {
	return &CommentPayload{Comment: p.one(c)}
}

// CommentChange is one message of the subscription.
type CommentChange struct {
	Kind      ChangeKind
	CommentID string
	source    *comment.Change
}

func presentChange(change *comment.Change) *CommentChange {
	return &CommentChange{Kind: ChangeKind(change.Kind), CommentID: graph.CommentID(change.Ref), source: change}
}

// Comment resolves the field.
func (c *CommentChange) Comment(ctx context.Context) (*Comment, error) {
	current, err := c.source.Comment(ctx)
	return graph.Present(current, err, presenterOf(ctx).one)
}

// userOf is nil for a post that has no author.
func userOf(id ids.ID) *User {
	if id == 0 {
		return nil
	}
	return &User{ID: graph.UserID(id)}
}
