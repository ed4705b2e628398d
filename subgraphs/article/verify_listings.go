package article

import (
	"context"
	"slices"

	"madang/contract/event"
	"madang/contract/visibility"
	"madang/contract/walk"
	"madang/graph"
	"madang/internal/admin/verify"
	"madang/internal/batch"
	"madang/internal/ids"
)

func (s *Service) listingChecks() []verify.Runner {
	site := verify.Expand(verify.Only(visibility.Staff), func(all visibility.Audience) (lists []recentList) {
		for _, readers := range all.AndWider() {
			lists = append(lists, recentList{readers: readers}, recentList{readers: readers, byActivity: true})
		}
		return lists
	})
	boards := verify.Keys(walk.Boards(s.peers), func(board ids.ID) recentList { return recentList{board: board, byActivity: true} })
	return []verify.Runner{
		listingCheck(s, s.placements()), listingCheck(s, s.activity()),
		s.windowCheck("cached site list", site), s.windowCheck("cached list by activity", boards),
	}
}

// listingCheck has a backfill or a repair move the articles in the windows too.
func listingCheck[V comparable](s *Service, table verify.Table[event.ArticleRef, V]) verify.Runner {
	storeRows := table.Store
	table.Store = func(ctx context.Context, changes []verify.Change[event.ArticleRef, V]) error {
		refs := batch.Map(changes, func(c verify.Change[event.ArticleRef, V]) event.ArticleRef { return c.Key })
		return s.withWindows(ctx, refs, func(ctx context.Context, _ []event.ArticleRef) error { return storeRows(ctx, changes) })
	}
	return table.Check()
}

func (s *Service) windowCheck(what string, lists verify.Walk[recentList]) verify.Runner {
	return verify.Window[recentList]{
		What: what, Windows: s.recent, Walk: lists, ID: recentList.String, Misleading: s.notSuperseded,
		Entry: func(_ recentList, entry string) string { return graph.ArticleID(articleOf(entry)) },
	}.Check()
}

// notSuperseded keeps the extra entries that would put an article too high. Readers pass over the others: those
// below the article's present one, and those of articles that do not belong in the list.
func (s *Service) notSuperseded(ctx context.Context, entries []string) ([]string, error) {
	rows, err := s.loadListings(ctx, batch.Map(entries, articleOf))
	highest := map[event.ArticleRef]string{}
	for _, row := range rows {
		entry := recentList{byActivity: true}.entry(row)
		highest[articleOf(entry)] = entry
	}
	return slices.DeleteFunc(entries, func(entry string) bool { return entry <= highest[articleOf(entry)] }), err
}
