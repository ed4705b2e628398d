package article

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"entgo.io/ent/dialect/sql"

	"madang/ent/articledb"
	"madang/ent/articledb/arrival"
	"madang/ent/articledb/article"
	"madang/ent/articledb/span"
	"madang/graph"
	"madang/internal/admin/verify"
	"madang/internal/batch"
	"madang/internal/ids"
	"madang/internal/store"
)

// spanCorrections recounts the articles within one span of the largest size. It returns the right count for
// each span in there whose stored count is wrong or missing.
func spanCorrections(ctx context.Context, db *articledb.Client, within spanKey) (map[spanKey]int, error) {
	lowest := within.prefix << within.shift
	highest, finest := lowest|(1<<within.shift-1), spanShifts[len(spanShifts)-1]
	var own, arrived []spanGroup
	badOwn := db.Article.Query().
		Where(article.BoardID(within.board), isListedAtHome, article.IDGTE(ids.ID(lowest)), article.IDLTE(ids.ID(highest))).
		Aggregate(groupByPrefix(article.FieldID, finest)).Scan(ctx, &own)
	badArrived := db.Arrival.Query().
		Where(arrival.BoardID(within.board), arrival.ArticleIDGTE(ids.ID(lowest)), arrival.ArticleIDLTE(ids.ID(highest))).
		Aggregate(groupByPrefix(arrival.FieldArticleID, finest)).Scan(ctx, &arrived)
	if err := cmp.Or(badOwn, badArrived); err != nil {
		return nil, err
	}
	corrections := map[spanKey]int{}
	for _, group := range slices.Concat(own, arrived) {
		for _, shift := range spanShifts {
			corrections[spanKey{within.board, shift, group.Prefix >> (shift - finest)}] += group.Articles
		}
	}
	for _, shift := range spanShifts {
		stored, err := db.Span.Query().
			Where(span.BoardID(within.board), span.Shift(shift), span.PrefixGTE(lowest>>shift), span.PrefixLTE(highest>>shift)).All(ctx)
		if err != nil {
			return nil, err
		}
		for _, row := range stored {
			key := spanKey{within.board, shift, row.Prefix}
			if counted := corrections[key]; counted == row.Articles {
				delete(corrections, key)
			} else {
				corrections[key] = counted // Zero, if it has no articles.
			}
		}
	}
	return corrections, nil
}

type spanGroup struct {
	Prefix   int64 `json:"prefix"`
	Articles int   `json:"articles"`
}

func groupByPrefix(column string, shift int) articledb.AggregateFunc {
	return func(q *sql.Selector) string {
		q.GroupBy("prefix")
		return fmt.Sprintf("%s >> %d AS prefix, COUNT(*) AS articles", column, shift)
	}
}

// largestSpans lists the prefixes of a board's largest spans that need checking: those that are stored, those
// of its arrivals, and all from the oldest of its own articles to the newest.
func (s *Service) largestSpans(ctx context.Context, board ids.ID) (prefixes []int64, err error) {
	err = s.db.Read.Span.Query().Where(span.BoardID(board), span.Shift(spanShifts[0])).Select(span.FieldPrefix).Scan(ctx, &prefixes)
	var arrived []spanGroup
	badArrived := s.db.Read.Arrival.Query().Where(arrival.BoardID(board)).Aggregate(groupByPrefix(arrival.FieldArticleID, spanShifts[0])).Scan(ctx, &arrived)
	for _, group := range arrived {
		prefixes = append(prefixes, group.Prefix)
	}
	own := s.db.Read.Article.Query().Where(article.BoardID(board), isListedAtHome)
	oldest, badOldest := own.Clone().Order(article.ByID()).FirstID(ctx)
	newest, badNewest := own.Order(article.ByID(sql.OrderDesc())).FirstID(ctx)
	if err := cmp.Or(err, badArrived, badOldest, badNewest); err != nil {
		return prefixes, articledb.MaskNotFound(err)
	}
	for prefix := int64(oldest) >> spanShifts[0]; prefix <= int64(newest)>>spanShifts[0]; prefix++ {
		prefixes = append(prefixes, prefix)
	}
	return slices.Compact(slices.Sorted(slices.Values(prefixes))), nil
}

// eachSpanCorrection finds a board's wrong spans without a lock. A write in flight can make a span look
// wrong, so it recounts those under the board's lock, and there calls handle with the ones that remain.
func (s *Service) eachSpanCorrection(ctx context.Context, board ids.ID, handle func(*transaction, map[spanKey]int) error) error {
	prefixes, err := s.largestSpans(ctx, board)
	if err != nil {
		return err
	}
	for _, prefix := range prefixes {
		within := spanKey{board, spanShifts[0], prefix}
		corrections, err := spanCorrections(ctx, s.db.Read, within)
		if len(corrections) > 0 {
			err = store.Exec(ctx, s.db, func(tx *transaction) error {
				if err := lockCount(ctx, tx, board); err != nil {
					return err
				}
				corrections, err := spanCorrections(ctx, tx.DB, within)
				if len(corrections) == 0 {
					return err
				}
				return handle(tx, corrections)
			})
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *Service) compareSpans(ctx context.Context, boards []ids.ID) ([]verify.Suspect[ids.ID], error) {
	return verify.Gather(ctx, boards, func(ctx context.Context, board ids.ID) (suspects []verify.Suspect[ids.ID], err error) {
		err = s.eachSpanCorrection(ctx, board, func(*transaction, map[spanKey]int) error {
			suspects = []verify.Suspect[ids.ID]{verify.Differs(board, graph.BoardID(board), "other counts", "those of its articles")}
			suspects[0].Certain = true
			return nil
		})
		return suspects, err
	})
}

func (s *Service) repairSpans(ctx context.Context, boards []ids.ID) error {
	return verify.Each(ctx, boards, func(ctx context.Context, board ids.ID) error {
		return s.eachSpanCorrection(ctx, board, func(tx *transaction, corrections map[spanKey]int) error {
			for keys := range slices.Chunk(slices.Collect(maps.Keys(corrections)), verify.PageSize) {
				rows := batch.Map(keys, func(k spanKey) *articledb.SpanCreate { return k.create(tx, corrections[k]) })
				if err := tx.DB.Span.CreateBulk(rows...).OnConflictColumns(span.FieldID).UpdateArticles().Exec(ctx); err != nil {
					return err
				}
			}
			return nil
		})
	})
}
