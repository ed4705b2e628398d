package comment

import (
	"context"
	"slices"

	"madang/contract/call"
	"madang/contract/event"
	"madang/ent/commentdb"
	"madang/internal/batch"
)

func (s *Service) texts(ctx context.Context, posts []event.PostRef) ([]*call.Text, error) {
	refs := batch.Map(posts, event.PostRef.Comment)
	rows, err := s.loadRows(ctx, refs)
	if err != nil {
		return nil, err
	}
	threads, err := s.threadsOf(ctx, rows)
	if err != nil {
		return nil, err
	}
	rows = slices.DeleteFunc(rows, func(row *commentdb.Comment) bool { return row.Deleted || threads[row.ArticleID].Closed })
	return batch.Align(posts, rows, func(row *commentdb.Comment) (event.PostRef, call.Text) {
		return refOf(row).Post(), call.Text{Standing: standingOf(row, threads[row.ArticleID]), Body: row.Body, CreatedAt: row.CreatedAt}
	}), nil
}
