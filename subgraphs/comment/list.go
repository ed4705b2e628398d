package comment

import (
	"context"

	"entgo.io/ent/dialect/sql"

	"madang/contract/call"
	"madang/ent/commentdb"
	"madang/ent/commentdb/comment"
	"madang/ent/commentdb/predicate"
	"madang/graph"
	"madang/internal/ids"
	"madang/subgraphs/comment/path"
)

// List describes the cursors of a thread. A cursor holds a comment's path, which is never used twice.
var List = graph.List{Name: "comments", IsPosition: path.IsValid}

// Slice reads a thread from a cursor on.
func (s *Service) Slice(ctx context.Context, article *call.ArticleState, slice graph.Slice) ([]*Comment, error) {
	rows, err := s.loadInOrder(ctx, article.ID, comment.PathGT(slice.After), slice.Limit())
	return s.commentsOf(article, rows), err
}

// Page reads a numbered page: the index first, and then only the page's own rows.
func (s *Service) Page(ctx context.Context, article *call.ArticleState, page graph.Numbered) ([]*Comment, *graph.PageLinks, error) {
	offset, limit := page.Block()
	block, err := pathsAt(ctx, s.db.Read, article.ID, offset, limit)
	paths, links := graph.Cut(page, block)
	if len(paths) == 0 || err != nil {
		return nil, links, err
	}
	rows, err := s.loadInOrder(ctx, article.ID, comment.PathIn(paths...), len(paths))
	return s.commentsOf(article, rows), links, err
}

func (s *Service) loadInOrder(ctx context.Context, article ids.ID, where predicate.Comment, limit int) ([]*commentdb.Comment, error) {
	return bodyLoader(s.db.Read, article).Load(ctx, func(short func(*sql.Selector)) ([]*commentdb.Comment, error) {
		return shownIn(s.db.Read, article).Where(where, short).Order(comment.ByPath()).Limit(limit).All(ctx)
	})
}
