package moderation

import (
	"context"
	"fmt"
	"slices"

	"madang/contract/call"
	"madang/contract/event"
	"madang/contract/visibility"
	"madang/contract/walk"
	"madang/ent/moderationdb/action"
	"madang/ent/moderationdb/hold"
	"madang/ent/moderationdb/report"
	"madang/graph"
	"madang/internal/admin/verify"
	"madang/internal/host"
	"madang/internal/ids"
)

// actionsPerPage is few, since one action may cover thousands of posts.
const actionsPerPage = 20

func (s *Service) declareChecks(h *host.Host) {
	heldArticles := verify.Expand(walk.LiveArticles(h.Peers), func(article call.ArticleState) []event.PostRef {
		if article.State != visibility.Held {
			return nil
		}
		return []event.PostRef{article.ArticleRef.Post()}
	})
	holds := verify.Keyset(verify.Itself, func(ctx context.Context, after string) ([]string, error) {
		return s.db.Read.Hold.Query().Where(hold.IDGT(after)).Order(hold.ByID()).Limit(verify.PageSize).IDs(ctx)
	})
	reported := verify.Keyset(verify.Itself, func(ctx context.Context, after string) ([]string, error) {
		return s.db.Read.Report.Query().Where(report.PostGT(after)).Order(report.ByPost()).Limit(verify.PageSize).Unique(true).Select(report.FieldPost).Strings(ctx)
	})
	h.AddChecks(
		verify.Check[ids.ID]{
			What: "marks of an action", Stage: verify.Derived, Walk: verify.Stretches(s.hidingActions), Compare: s.compareMarks, Repair: s.repairMarks,
			// An export of a running site may have read a post before an action reached it.
			FinishesImport: true,
		},
		s.places("held article in the queue", heldArticles).Check(),
		s.places("held comment in the queue", verify.Keys(walk.HeldComments(h.Peers), event.CommentRef.Post)).Check(),
		s.places("queue's held post", verify.Keys(holds, postOf)).Check(),
		s.places("queue's reported post", verify.Keys(reported, postOf)).Check(),
	)
}

// hidingActions leaves out those that are still at work.
func (s *Service) hidingActions(ctx context.Context, after ids.ID) (found []ids.ID, next ids.ID, err error) {
	found, err = s.db.Read.Action.Query().Where(action.IDGT(after), action.Or(action.Kind(string(event.Hide)), action.HidesPosts(true)), action.DueAtIsNil()).
		Order(action.ByID()).Limit(actionsPerPage).IDs(ctx)
	if len(found) == actionsPerPage {
		next = found[actionsPerPage-1]
	}
	return found, next, err
}

func (s *Service) compareMarks(ctx context.Context, actions []ids.ID) ([]verify.Suspect[ids.ID], error) {
	rows, err := s.db.Read.Action.Query().Where(action.IDIn(actions...), action.DueAtIsNil()).All(ctx)
	if err != nil {
		return nil, err
	}
	return verify.Gather(ctx, rows, func(ctx context.Context, row *Action) ([]verify.Suspect[ids.ID], error) {
		wrong, err := s.countMismarked(ctx, row)
		if wrong == 0 || err != nil {
			return nil, err
		}
		return []verify.Suspect[ids.ID]{verify.Differs(row.ID, graph.ActionID(row.ID), fmt.Sprint(wrong, " posts or likes that it has not reached"), "none")}, nil
	})
}

func (s *Service) countMismarked(ctx context.Context, row *Action) (wrong int, err error) {
	mark := markOf(row)
	count := func(made ids.ID, marks visibility.Marks) {
		// What a user did after a purge began may be from after its ban, too.
		isCovered := !row.HidesPosts || made < row.Origin
		if mark.Undone && slices.Contains(marks.InForce(), mark.Action) || !mark.Undone && isCovered && !marks.Has(mark) {
			wrong++
		}
	}
	standings, err := s.standings(ctx, PostsOf(row))
	for _, standing := range standings {
		count(standing.Post.ID, standing.Marks)
	}
	for stage, after := ofArticles, ids.ID(0); row.HidesPosts && stage < stages && err == nil; {
		var deeds []deed
		deeds, err = s.deeds(ctx, row.UserID, stage, after, verify.PageSize)
		for _, d := range deeds {
			count(d.id, d.marks)
			after = d.position
		}
		if len(deeds) < verify.PageSize {
			stage, after = stage+1, 0
		}
	}
	return wrong, err
}

// repairMarks does the actions' work again, and leaves their rows alone.
func (s *Service) repairMarks(ctx context.Context, actions []ids.ID) error {
	rows, err := s.db.Read.Action.Query().Where(action.IDIn(actions...)).All(ctx)
	if err != nil {
		return err
	}
	return verify.Each(ctx, rows, func(ctx context.Context, row *Action) (err error) {
		row.Stage, row.AfterID = banning, 0
		for finished := false; !finished && err == nil; {
			finished, err = s.step(ctx, row)
		}
		return err
	})
}
