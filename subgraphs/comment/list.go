package comment

import (
	"context"

	"madang/ent/commentdb/comment"
	"madang/event"
	"madang/graph"
	"madang/subgraphs/comment/path"
)

// List is a thread by cursor. A position is a path, which is never used twice.
var List = graph.List{Name: "comments", IsPosition: path.IsValid}

// Slice reads a thread from a cursor on.
func (s *Service) Slice(ctx context.Context, article event.ArticleRef, slice graph.Slice) ([]*Comment, error) {
	rows, err := inThread(s.db.Read, article.ID).Where(comment.PathGT(slice.After)).Order(comment.ByPath()).Limit(slice.Limit()).All(ctx)
	return s.consecutive(article, rows), err
}

// Page reads a numbered page: the index first, and then only the page's own rows.
func (s *Service) Page(ctx context.Context, article event.ArticleRef, page graph.Numbered) ([]*Comment, *graph.PageLinks, error) {
	offset, limit := page.Block()
	block, err := inThread(s.db.Read, article.ID).Order(comment.ByPath()).Offset(offset).Limit(limit).
		Select(comment.FieldPath).Strings(ctx)
	paths, links := graph.Cut(page, block)
	if len(paths) == 0 || err != nil {
		return nil, links, err
	}
	rows, err := inThread(s.db.Read, article.ID).Where(comment.PathIn(paths...)).Order(comment.ByPath()).All(ctx)
	return s.consecutive(article, rows), links, err
}
