package hot

import (
	"context"
	"fmt"
	"slices"
	"time"

	"madang/contract/event"
	"madang/contract/walk"
	"madang/graph"
	"madang/internal/admin/verify"
	"madang/internal/batch"
	"madang/internal/host"
	"madang/internal/ids"
)

func (s *Service) declareChecks(h *host.Host) {
	keptArticles := func(ctx context.Context, after string) ([]event.ArticleRef, string, error) {
		return walk.ArticlesFrom(h.Peers, s.calendar.oldestKept())(ctx, after)
	}
	tallies := tallyCheck{Service: s, peers: h.Peers}
	h.AddChecks(
		verify.Check[event.ArticleRef]{
			What: "hot tally", Stage: verify.Derived, FinishesImport: true, Walk: keptArticles, Compare: tallies.compare, Repair: tallies.repair,
		},
		verify.Part[ids.ID, Ranked]{
			What: "cached hot rank", Part: s.ranks, ID: ids.ID.String,
			Walk: verify.Keys(keptArticles, func(article event.ArticleRef) ids.ID { return article.ID }),
		}.Check(),
		verify.Window[list]{
			What: "cached hot list", Windows: s.tops, Walk: s.keptLists(walk.Boards(h.Peers)), ID: s.describeList, Misleading: s.notSuperseded,
			Entry: func(_ list, entry string) string {
				r := parseEntry(entry)
				return fmt.Sprintf("%s scoring %d (revision %d)", graph.ArticleID(r.Article), r.Score, r.Revision)
			},
		}.Check(),
	)
}

// keptLists walks each kept day's lists: the site's with the first page of boards, and each board's.
func (s *Service) keptLists(boards verify.Walk[ids.ID]) verify.Walk[list] {
	return func(ctx context.Context, after string) (lists []list, next string, err error) {
		page, next, err := boards(ctx, after)
		if after == "" {
			page = append(page, 0)
		}
		for age := range daysKept {
			for _, board := range page {
				lists = append(lists, list{day: s.calendar.daysAgo(age), board: board})
			}
		}
		return lists, next, err
	}
}

func (s *Service) describeList(l list) string {
	date := l.day.first.Time().In(s.calendar.zone).Format(time.DateOnly)
	if l.board == 0 {
		return date
	}
	return date + " on " + graph.BoardID(l.board)
}

// notSuperseded drops the entries for which there is a later rank. Those are no error: concurrent or
// interrupted events leave them behind, and a reader replaces them.
func (s *Service) notSuperseded(ctx context.Context, entries []string) ([]string, error) {
	latest, err := s.loadRanks(ctx, batch.Map(entries, func(entry string) ids.ID { return parseEntry(entry).Article.ID }))
	revisions := map[ids.ID]int{}
	for _, r := range batch.OrZero(latest) {
		revisions[r.Article.ID] = r.Revision
	}
	return slices.DeleteFunc(entries, func(entry string) bool {
		r := parseEntry(entry)
		return r.Revision < revisions[r.Article.ID]
	}), err
}
