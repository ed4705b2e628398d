package article

import (
	"cmp"
	"context"
	"slices"

	"entgo.io/ent/dialect/sql"

	"madang/contract/call"
	"madang/contract/event"
	"madang/ent/articledb/arrival"
	"madang/ent/articledb/article"
	"madang/internal/batch"
	"madang/internal/ids"
)

// listArticles returns a page of a board. Covering indexes answer it, so skipping an offset reads no rows. A
// deep offset is first cut down with the board's spans.
func (s *Service) listArticles(ctx context.Context, wanted call.ArticleRange) (_ []event.ArticleRef, err error) {
	if wanted.Offset > maxIndexOffset && wanted.Before == 0 {
		var exists bool
		wanted, exists, err = s.skipSpans(ctx, wanted)
		if !exists {
			return nil, err
		}
	}
	before, end := cmp.Or(wanted.Before, ids.Max), wanted.Offset+wanted.Limit
	arrived, err := s.db.Read.Arrival.Query().Where(arrival.BoardID(wanted.Board), arrival.ArticleIDLT(before)).
		Order(arrival.ByArticleID(sql.OrderDesc())).Limit(end).All(ctx)
	if err != nil {
		return nil, err
	}
	// However the two kinds interleave, the page starts after this many of the board's own articles.
	skipped := max(0, wanted.Offset-len(arrived))
	own, err := s.db.Read.Article.Query().Where(article.BoardID(wanted.Board), isListedAtHome, article.IDLT(before)).
		Order(article.ByID(sql.OrderDesc())).Offset(skipped).Limit(end - skipped).IDs(ctx)
	if err != nil || skipped > 0 && len(own) == 0 {
		return nil, err
	}
	merged := batch.Map(own, func(id ids.ID) event.ArticleRef { return event.ArticleRef{ID: id, Board: wanted.Board} })
	offset := wanted.Offset - skipped
	for _, row := range arrived {
		if skipped > 0 && row.ArticleID > own[0] {
			offset-- // It is among the skipped ones.
		} else {
			merged = append(merged, event.ArticleRef{ID: row.ArticleID, Board: row.PostedTo})
		}
	}
	slices.SortFunc(merged, func(a, b event.ArticleRef) int { return cmp.Compare(b.ID, a.ID) })
	// An article that has just come home is in both tables for a moment.
	merged = slices.Compact(merged)
	return merged[min(offset, len(merged)):min(offset+wanted.Limit, len(merged))], nil
}

// listNewer reads the same indexes upwards.
func (s *Service) listNewer(ctx context.Context, wanted call.NewerRange) ([]event.ArticleRef, error) {
	arrived, err := s.db.Read.Arrival.Query().Where(arrival.BoardID(wanted.Board), arrival.ArticleIDGT(wanted.Than)).
		Order(arrival.ByArticleID()).Limit(wanted.Limit).All(ctx)
	if err != nil {
		return nil, err
	}
	own, err := s.db.Read.Article.Query().Where(article.BoardID(wanted.Board), isListedAtHome, article.IDGT(wanted.Than)).
		Order(article.ByID()).Limit(wanted.Limit).IDs(ctx)
	if err != nil {
		return nil, err
	}
	merged := batch.Map(own, func(id ids.ID) event.ArticleRef { return event.ArticleRef{ID: id, Board: wanted.Board} })
	for _, row := range arrived {
		merged = append(merged, event.ArticleRef{ID: row.ArticleID, Board: row.PostedTo})
	}
	slices.SortFunc(merged, func(a, b event.ArticleRef) int { return cmp.Compare(a.ID, b.ID) })
	merged = slices.Compact(merged)
	return merged[:min(wanted.Limit, len(merged))], nil
}
