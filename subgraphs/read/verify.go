package read

import (
	"context"
	"slices"
	"strings"

	"madang/contract/call"
	"madang/contract/event"
	"madang/contract/walk"
	"madang/graph"
	"madang/internal/admin/verify"
	"madang/internal/cache"
	"madang/internal/host"
	"madang/internal/ids"
)

func (s *Service) declareChecks(h *host.Host) {
	boards, articles := walk.Boards(h.Peers), walk.Articles(h.Peers)
	h.AddChecks(
		verify.Part[ids.ID, event.Board]{What: "cached board", Part: s.settings, Walk: boards, ID: graph.BoardID}.Check(),
		verify.Part[ids.ID, event.Count]{What: "cached article count", Part: s.articleCounts, Walk: boards, ID: graph.BoardID}.Check(),
		verify.Part[string, ids.ID]{What: "cached slug", Part: s.slugs, Walk: walk.Slugs(h.Peers), ID: strings.Clone}.Check(),
		verify.Part[string, []call.BoardEntry]{What: "cached page of boards", Part: s.directory, Walk: verify.Only(firstPage), ID: strings.Clone}.Check(),
		verify.Part[event.ArticleRef, event.Article]{What: "cached article", Part: s.summaries, Walk: articles, ID: graph.ArticleID}.Check(),
		verify.Part[event.ArticleRef, call.Body]{What: "cached body", Part: s.bodies, Walk: articles, ID: graph.ArticleID}.Check(),
		s.countCheck("cached like count", s.likes),
		s.countCheck("cached comment count", s.comments),
		verify.Window[ids.ID]{
			What: "cached board list", Windows: s.newest, Walk: boards, ID: graph.BoardID,
			Entry: func(_ ids.ID, entry string) string { return graph.ArticleID(refOf(entry)) },
		}.Check(),
	)
}

// countCheck passes over deleted articles. Nobody is shown their counts, so the purge leaves them.
func (s *Service) countCheck(what string, part *cache.Part[event.ArticleRef, event.Count]) verify.Check[event.ArticleRef] {
	check := verify.Part[event.ArticleRef, event.Count]{What: what, Part: part, Walk: walk.Articles(s.peers), ID: graph.ArticleID}.Check()
	compare := check.Compare
	check.Compare = func(ctx context.Context, articles []event.ArticleRef) ([]verify.Suspect[event.ArticleRef], error) {
		suspects, err := compare(ctx, articles)
		if len(suspects) == 0 || err != nil {
			return nil, err
		}
		live, err := walk.LiveAmong(ctx, s.peers, articles)
		return slices.DeleteFunc(suspects, func(suspect verify.Suspect[event.ArticleRef]) bool {
			return !slices.ContainsFunc(live, func(a call.ArticleState) bool { return a.ArticleRef == suspect.Key })
		}), err
	}
	return check
}
