package timeline

import (
	"context"

	"madang/contract/event"
	"madang/contract/viewer"
	"madang/graph"
	"madang/internal/batch"
	"madang/internal/ids"
	"madang/subgraphs/timeline/rows"
)

// List is a timeline by cursor. A position is an article's ID.
var List = graph.ListByID("timeline")

// Page is part of a timeline.
type Page = graph.Stretch[event.ArticleRef]

// source is a timeline before the entries that the viewer does not get are taken out.
type source struct {
	// read gives fewer entries than the limit only at the end.
	read func(before string, limit int) ([]rows.Entry, error)
	keep func([]rows.Entry) ([]rows.Entry, error)
}

func (from source) page(ctx context.Context, slice graph.Slice) (Page, error) {
	position := func(e rows.Entry) string { return e.Article.ID.String() }
	return graph.Fill(ctx, slice, func(before string, limit int) (stretch Page, err error) {
		entries, err := from.read(before, limit)
		if err != nil {
			return stretch, err
		}
		shown, err := from.keep(entries)
		for _, entry := range shown {
			stretch.Add(position(entry), batch.Result[event.ArticleRef]{Value: &entry.Article})
		}
		stretch.Next = graph.NextAfter(batch.Map(entries, position), limit)
		return stretch, err
	})
}

// ByAuthor reads a user's own articles.
func (s *Service) ByAuthor(ctx context.Context, by viewer.Viewer, author ids.ID, slice graph.Slice) (Page, error) {
	return source{
		read: func(before string, limit int) ([]rows.Entry, error) {
			entries, err := s.posts.Page(ctx, author, before, limit)
			return batch.Map(entries, decode), err
		},
		keep: func(entries []rows.Entry) ([]rows.Entry, error) { return s.keepListed(ctx, by, entries) },
	}.page(ctx, slice)
}
