package timeline

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"madang/contract/call"
	"madang/contract/walk"
	"madang/graph"
	"madang/internal/admin/verify"
	"madang/internal/batch"
	"madang/internal/cache/window"
	"madang/internal/ids"
	"madang/subgraphs/timeline/rows"
)

// authorsLists says that each live article is in its author's list. A deleted one may stay there, as it is left
// out on read.
func (s *Service) authorsLists() verify.Table[rows.Entry, bool] {
	return verify.Table[rows.Entry, bool]{
		What: "author's list entry", Stage: verify.Derived,
		Walk: verify.Keys(walk.LiveArticles(s.peers), entryOf),
		ID:   func(e rows.Entry) string { return graph.ArticleID(e.Article) },
		Want: func(_ context.Context, entries []rows.Entry) ([]bool, error) {
			return slices.Repeat([]bool{true}, len(entries)), nil
		},
		Have: s.areListed,
		Store: func(ctx context.Context, changes []verify.Change[rows.Entry, bool]) error {
			return s.addPosts(ctx, batch.Map(changes, func(c verify.Change[rows.Entry, bool]) rows.Entry { return c.Key })...)
		},
	}
}

func entryOf(article call.ArticleState) rows.Entry {
	return rows.Entry{Article: article.ArticleRef, Author: article.Author}
}

func (s *Service) addPosts(ctx context.Context, entries ...rows.Entry) error {
	if err := s.rows.AddPosts(ctx, entries...); err != nil {
		return err
	}
	return s.posts.Apply(ctx, batch.Map(entries, func(e rows.Entry) window.Change[ids.ID] {
		return window.Change[ids.ID]{List: e.Author, Entry: encode(e), Action: window.Added}
	}))
}

func (s *Service) areListed(ctx context.Context, entries []rows.Entry) ([]bool, error) {
	byAuthor := map[ids.ID][]rows.Entry{}
	for _, entry := range entries {
		if entry.Author != 0 { // An article with no author lacks no entry.
			byAuthor[entry.Author] = append(byAuthor[entry.Author], entry)
		}
	}
	missing, err := verify.Gather(ctx, slices.Sorted(maps.Keys(byAuthor)), func(ctx context.Context, author ids.ID) ([]rows.Entry, error) {
		return s.missingFromList(ctx, author, byAuthor[author])
	})
	return batch.Map(entries, func(entry rows.Entry) bool { return !slices.Contains(missing, entry) }), err
}

// missingFromList returns those of the expected entries that the author's list lacks. It reads only the parts
// of the list where they belong.
func (s *Service) missingFromList(ctx context.Context, author ids.ID, expected []rows.Entry) (missing []rows.Entry, err error) {
	slices.SortFunc(expected, newestFirst)
	for len(expected) > 0 {
		wanted := rows.Range{Before: expected[0].Article.ID + 1, Since: expected[len(expected)-1].Article.ID, Limit: verify.PageSize}
		listed, err := s.rows.Posts(ctx, author, wanted)
		if err != nil {
			return nil, err
		}
		if len(listed) == wanted.Limit {
			wanted.Since = listed[len(listed)-1].Article.ID
		}
		for ; len(expected) > 0 && expected[0].Article.ID >= wanted.Since; expected = expected[1:] {
			if _, has := slices.BinarySearchFunc(listed, expected[0], newestFirst); !has {
				missing = append(missing, expected[0])
			}
		}
	}
	return missing, nil
}

func newestFirst(a, b rows.Entry) int { return cmp.Compare(b.Article.ID, a.Article.ID) }
