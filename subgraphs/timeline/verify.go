package timeline

import (
	"context"
	"fmt"
	"slices"

	"madang/contract/call"
	"madang/contract/walk"
	"madang/ent/timelinedb/mergedauthor"
	"madang/graph"
	"madang/internal/admin/verify"
	"madang/internal/host"
	"madang/internal/ids"
)

func (s *Service) declareChecks(h *host.Host) {
	users := walk.Users(h.Peers)
	article := func(_ ids.ID, entry string) string { return graph.ArticleID(decode(entry).Article) }
	// The order matters: home timelines are made from the authors' lists and from who is merged, so those two
	// are repaired first.
	h.AddChecks(
		verify.Check[ids.ID]{
			What: "merged author", Stage: verify.Derived, FinishesImport: true, Walk: users, Compare: s.findUnmarked,
			Repair: func(ctx context.Context, authors []ids.ID) error { return verify.Each(ctx, authors, s.markMerged) },
		},
		s.authorsLists().Check(),
		verify.Check[ids.ID]{
			What: "home timeline", Stage: verify.Derived, Walk: users, Compare: s.compareHomes, Repair: s.repairHomes,
			Fill: (&homeFiller{homeCheck: homeCheck{Service: s}}).fill,
		},
		verify.Window[ids.ID]{What: "cached author's list", Windows: s.posts, Walk: users, ID: graph.UserID, Entry: article}.Check(),
		verify.Window[ids.ID]{
			What: "cached home timeline", Windows: s.homes, Walk: users, ID: graph.UserID, Entry: article, Misleading: s.withinHorizon,
		}.Check(),
		verify.Part[ids.ID, []ids.ID]{What: "cached merged authors", Part: s.merged, Walk: users, ID: graph.UserID, Serves: containsAll}.Check(),
	)
}

func (s *Service) findUnmarked(ctx context.Context, authors []ids.ID) (suspects []verify.Suspect[ids.ID], err error) {
	followers, err := call.CountFollowers.Do(ctx, s.peers, authors)
	if err != nil {
		return nil, err
	}
	marked, err := s.db.Read.MergedAuthor.Query().Where(mergedauthor.IDIn(authors...)).IDs(ctx)
	for i, author := range authors {
		if followers[i] >= s.settings.FanOutThreshold && !slices.Contains(marked, author) {
			suspects = append(suspects, verify.Differs(author, graph.UserID(author), "no mark", fmt.Sprintf("one, at %d followers", followers[i])))
		}
	}
	return suspects, err
}

func (s *Service) withinHorizon(_ context.Context, entries []string) ([]string, error) {
	horizon := s.horizon()
	return slices.DeleteFunc(entries, func(entry string) bool { return decode(entry).Article.ID < horizon }), nil
}

// containsAll allows extra authors, since those whom the reader does not follow are left out on read.
func containsAll(held, expected *[]ids.ID) bool {
	return !slices.ContainsFunc(*expected, func(author ids.ID) bool { return !slices.Contains(*held, author) })
}
