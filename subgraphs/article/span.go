package article

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"entgo.io/ent/dialect/sql"

	"madang/contract/call"
	"madang/contract/event"
	"madang/ent/articledb"
	"madang/ent/articledb/span"
	"madang/internal/batch"
	"madang/internal/ids"
	"madang/internal/store/sqldb"
)

// Spans make a deep page of a board cheap. With OFFSET alone, the database steps over every newer article. So
// each board also counts its listed articles by period of time, and a query skips whole periods by their
// counts. Such a period is a span.
//
// An ID starts with its time, so a span is simply the IDs that share their leading bits. There are three
// sizes, each inside the one before: about 50 days, 19 hours and 17 minutes. An article's spans follow from
// its ID, so spans never need splitting or merging.

// spanShifts has, for each size of span, how many low bits of an ID it ignores. The largest span is first.
// Rows store these numbers, so they cannot change.
var spanShifts = []int{54, 48, 42}

// maxIndexOffset is the largest offset for which stepping through the index is quicker than using spans.
const maxIndexOffset = 4000

type spanKey struct {
	board  ids.ID
	shift  int
	prefix int64
}

func spansOf(article event.ArticleRef) []spanKey {
	return batch.Map(spanShifts, func(shift int) spanKey { return spanKey{article.Board, shift, int64(article.ID) >> shift} })
}

func (k spanKey) String() string { return fmt.Sprintf("%d:%d:%d", int64(k.board), k.shift, k.prefix) }

func (k spanKey) create(tx *transaction, articles int) *articledb.SpanCreate {
	return tx.DB.Span.Create().SetID(k.String()).SetBoardID(k.board).SetShift(k.shift).SetPrefix(k.prefix).SetArticles(articles)
}

// countInSpans adds by to each span of each article. The caller must hold the lock on the board's count.
func countInSpans(ctx context.Context, tx *transaction, by int, articles []event.ArticleRef) error {
	gains := map[spanKey]int{}
	for _, article := range articles {
		for _, key := range spansOf(article) {
			gains[key] += by
		}
	}
	rows := batch.Map(slices.Collect(maps.Keys(gains)), func(k spanKey) *articledb.SpanCreate { return k.create(tx, gains[k]) })
	return tx.DB.Span.CreateBulk(rows...).OnConflict(sqldb.AddOnConflict(span.FieldID, span.FieldArticles)...).Exec(ctx)
}

// skipSpans turns a range with a large offset into the same range with an upper bound on its IDs and a small
// offset. At each size it skips whole spans, newest first, and goes into the span where the offset ends.
// exists is false if the board has too few articles.
func (s *Service) skipSpans(ctx context.Context, wanted call.ArticleRange) (rest call.ArticleRange, exists bool, err error) {
	lowest, highest := int64(0), int64(ids.Max)
	for _, shift := range spanShifts {
		spans, err := s.db.Read.Span.Query().
			Where(span.BoardID(wanted.Board), span.Shift(shift), span.PrefixGTE(lowest>>shift), span.PrefixLTE(highest>>shift)).
			Order(span.ByPrefix(sql.OrderDesc())).Select(span.FieldPrefix, span.FieldArticles).All(ctx)
		if err != nil {
			return wanted, false, err
		}
		for len(spans) > 0 && wanted.Offset >= spans[0].Articles {
			wanted.Offset, spans = wanted.Offset-spans[0].Articles, spans[1:]
		}
		if len(spans) == 0 {
			// At the largest size, this is the end of the board. At a smaller one, an article was deleted
			// between two of these queries, and the page starts just below the enclosing span.
			wanted.Before = ids.ID(lowest)
			return wanted, lowest > 0, nil
		}
		lowest = spans[0].Prefix << shift
		highest = lowest | (1<<shift - 1)
	}
	wanted.Before = ids.ID(min(highest, int64(ids.Max)-1) + 1)
	return wanted, true, nil
}
