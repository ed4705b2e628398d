package article

import (
	"context"
	"slices"

	"entgo.io/ent/dialect/sql"

	"madang/contract/call"
	"madang/contract/event"
	"madang/contract/visibility"
	"madang/ent/articledb"
	"madang/ent/articledb/article"
	"madang/internal/batch"
)

// These answer the moderation subgraph, which has checked who may do what.

func (s *Service) mark(ctx context.Context, marking call.Marking[event.PostRef]) (struct{}, error) {
	return struct{}{}, s.alterAll(ctx, marking.Actor, batch.Map(marking.Targets, event.PostRef.Article), func(row *articledb.Article) {
		row.Marks = row.Marks.With(marking.Mark)
	})
}

func (s *Service) approve(ctx context.Context, approval call.Approval) (struct{}, error) {
	return struct{}{}, s.alterAll(ctx, approval.Actor, batch.Map(approval.Posts, event.PostRef.Article), func(row *articledb.Article) {
		if placeOf(row).State == visibility.Held && row.Version == approval.Versions[slices.Index(approval.Posts, refOf(row).Post())] {
			row.Held = false
		}
	})
}

func (s *Service) standings(ctx context.Context, posts []event.PostRef) ([]*call.Standing, error) {
	rows, err := s.db.Read.Article.Query().Where(matchingRefs(batch.Map(posts, event.PostRef.Article))).Select(stateColumns...).All(ctx)
	rows = slices.DeleteFunc(rows, func(row *articledb.Article) bool { return row.Deleted })
	return batch.Align(posts, rows, func(row *articledb.Article) (event.PostRef, call.Standing) { return refOf(row).Post(), standingOf(row) }), err
}

func (s *Service) byAuthor(ctx context.Context, wanted call.AuthorRange) ([]call.Standing, error) {
	rows, err := s.db.Read.Article.Query().Where(article.AuthorID(wanted.Author), isNotDeleted, article.IDGT(wanted.After)).
		Order(article.ByID()).Limit(wanted.Limit).Select(stateColumns...).All(ctx)
	return batch.Map(rows, standingOf), err
}

// isNotDeleted can use an index, which ent's "NOT deleted" cannot.
func isNotDeleted(query *sql.Selector) { query.Where(sql.EQ(query.C(article.FieldDeleted), 0)) }

func standingOf(row *articledb.Article) call.Standing {
	return call.Standing{
		Post: refOf(row).Post(), Article: refOf(row), Author: row.AuthorID, Version: row.Version, State: placeOf(row).State, Marks: row.Marks,
	}
}

func (s *Service) countNew(ctx context.Context, period call.Period) (int, error) {
	return s.db.Read.Article.Query().Where(article.IDGTE(period.First), article.IDLT(period.End), article.Deleted(false), article.Withheld(false)).Count(ctx)
}
