package hot

import (
	"context"
	"fmt"

	"entgo.io/ent/dialect/sql"

	"madang/ent/hotdb"
	"madang/ent/hotdb/tally"
	"madang/internal/batch"
	"madang/internal/ids"
)

// loadList scores and sorts a day's tallies in SQL. The result is cached, so this runs about once a minute
// for each list.
func (s *Service) loadList(ctx context.Context, l list, before string, limit int) ([]string, error) {
	w := s.weights
	score := fmt.Sprintf("(%d * %s + %d * %s + %d * %s)", w.Like, tally.FieldLikes, w.Comment, tally.FieldComments, w.View, tally.FieldViews)
	ofDay := tally.And(tally.IDGTE(l.day.first), tally.IDLT(l.day.end))
	if l.board != 0 {
		// Each side has the day, so that each is a range of its own index.
		ofDay = tally.Or(tally.And(tally.BoardID(l.board), ofDay, tally.MovedTo(0)), tally.And(tally.MovedTo(l.board), ofDay))
	}
	query := s.db.Read.Tally.Query().Where(ofDay, tally.Deleted(false), tally.Withheld(false), where(score+" > 0"))
	if before != "" {
		last := parseEntry(before)
		query.Where(where("("+score+", "+tally.FieldID+") < (?, ?)", last.Score, last.Article.ID))
	}
	byScore := func(q *sql.Selector) { q.OrderExpr(sql.Expr(score + " DESC")) }
	rows, err := query.Order(byScore, tally.ByID(sql.OrderDesc())).Limit(limit).All(ctx)
	return batch.Map(rows, func(row *hotdb.Tally) string { return w.rank(row).entry() }), err
}

func where(condition string, args ...any) func(*sql.Selector) {
	return func(q *sql.Selector) { q.Where(sql.ExprP(condition, args...)) }
}

func (s *Service) loadRanks(ctx context.Context, articles []ids.ID) ([]*Ranked, error) {
	rows, err := s.db.Read.Tally.Query().Where(tally.IDIn(articles...)).All(ctx)
	return batch.Align(articles, rows, func(row *hotdb.Tally) (ids.ID, Ranked) { return row.ID, s.weights.rank(row) }), err
}
