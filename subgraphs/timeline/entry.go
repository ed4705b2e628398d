package timeline

import (
	"context"

	"madang/contract/call"
	"madang/contract/event"
	"madang/contract/viewer"
	"madang/internal/batch"
	"madang/internal/ids"
	"madang/subgraphs/timeline/rows"
)

// encode writes an entry as the text that a cached list holds. The article's ID comes first, so the ID alone
// sorts just below its entry and can serve as a cursor.
func encode(e rows.Entry) string { return ids.Join(e.Article.ID, e.Article.Board, e.Author) }

func decode(text string) (e rows.Entry) {
	ids.Split(text, &e.Article.ID, &e.Article.Board, &e.Author)
	return e
}

func rangeBelow(before string, limit int) rows.Range {
	wanted := rows.Range{Limit: limit}
	ids.Split(before[:min(len(before), ids.Width)], &wanted.Before)
	return wanted
}

func (s *Service) loadHome(ctx context.Context, reader ids.ID, before string, limit int) ([]string, error) {
	wanted := rangeBelow(before, limit)
	wanted.Since = s.horizon()
	entries, err := s.rows.Home(ctx, reader, wanted)
	return batch.Map(entries, encode), err
}

func (s *Service) loadPosts(ctx context.Context, author ids.ID, before string, limit int) ([]string, error) {
	entries, err := s.rows.Posts(ctx, author, rangeBelow(before, limit))
	return batch.Map(entries, encode), err
}

// keepListed drops the entries that are not in the viewer's lists.
func (s *Service) keepListed(ctx context.Context, by viewer.Viewer, entries []rows.Entry) ([]rows.Entry, error) {
	return s.keepIf(ctx, entries, func(article *call.ArticleState) bool { return article.IsListed(by, 0) })
}

// keepLive drops only those that are gone for good. A row must be there for any article that may come back.
func (s *Service) keepLive(ctx context.Context, entries []rows.Entry) ([]rows.Entry, error) {
	return s.keepIf(ctx, entries, func(article *call.ArticleState) bool { return !article.IsGone() })
}

func (s *Service) keepIf(ctx context.Context, entries []rows.Entry, wanted func(*call.ArticleState) bool) (kept []rows.Entry, err error) {
	states, err := call.ArticleStates(ctx, s.peers, batch.Map(entries, func(e rows.Entry) event.ArticleRef { return e.Article }))
	for i, state := range states {
		// An article whose author has left is in nobody's list.
		if wanted(state) && state.Author != 0 {
			kept = append(kept, entries[i])
		}
	}
	return kept, err
}
