package article

import (
	"context"
	"slices"

	"madang/contract/call"
	"madang/contract/event"
	"madang/ent/articledb"
	"madang/ent/articledb/article"
	"madang/internal/batch"
)

func (s *Service) texts(ctx context.Context, posts []event.PostRef) ([]*call.Text, error) {
	rows, err := s.loadRows(ctx, batch.Map(posts, event.PostRef.Article), article.Columns, article.FieldBody, article.FieldAttachments)
	rows = slices.DeleteFunc(rows, func(row *articledb.Article) bool { return row.Deleted })
	return batch.Align(posts, rows, func(row *articledb.Article) (event.PostRef, call.Text) {
		return refOf(row).Post(), call.Text{Standing: standingOf(row), Body: row.Body, CreatedAt: row.CreatedAt, Summary: new(summaryOf(row))}
	}), err
}
