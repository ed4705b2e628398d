package hot

import (
	"cmp"
	"context"
	"fmt"

	"madang/contract/call"
	"madang/contract/event"
	"madang/ent/hotdb"
	"madang/ent/hotdb/tally"
	"madang/graph"
	"madang/internal/admin/verify"
	"madang/internal/batch"
	"madang/internal/ids"
	"madang/internal/rpc"
)

// tallyCheck compares tallies with the owners of their counts.
type tallyCheck struct {
	*Service
	peers *rpc.Client
}

// correction is a tally as it was found, and as it should be. One that was missing is found at revision zero.
type correction struct {
	article         event.ArticleRef
	found, expected *hotdb.Tally
}

func (c correction) isNeeded() bool {
	found, expected := c.found, c.expected
	if expected.Deleted {
		return found.Revision > 0 && !found.Deleted
	}
	// A stored version above the owner's is wrong too, because the next events would be ignored as old.
	return found.Deleted || found.Withheld != expected.Withheld || found.MovedTo != expected.MovedTo || found.ArticleRevision > expected.ArticleRevision ||
		found.Likes != expected.Likes || found.Comments != expected.Comments || found.Views != expected.Views ||
		found.LikesVersion > expected.LikesVersion || found.CommentsVersion > expected.CommentsVersion
}

// corrections returns the tallies that differ from their owners' counts. It reads the tallies first, so that
// a correct tally is never newer than the count that it is compared with.
func (a tallyCheck) corrections(ctx context.Context, refs []event.ArticleRef) (needed []correction, err error) {
	articles := event.ArticleIDs(refs)
	rows, err := a.db.Read.Tally.Query().Where(tally.IDIn(articles...)).All(ctx)
	if err != nil {
		return nil, err
	}
	likes, badLikes := call.CountLikes.Do(ctx, a.peers, refs)
	comments, badComments := call.CountComments.Do(ctx, a.peers, refs)
	views, badViews := call.CountSavedViews.Do(ctx, a.peers, refs)
	states, badStates := call.LoadArticleStates.Do(ctx, a.peers, refs)
	if err := cmp.Or(badLikes, badComments, badViews, badStates); err != nil {
		return nil, err
	}
	found := batch.OrZero(batch.Align(articles, rows, func(row *hotdb.Tally) (ids.ID, hotdb.Tally) { return row.ID, *row }))
	oldest := a.calendar.oldestKept()
	for i, ref := range refs {
		c := correction{article: ref, found: found[i], expected: &hotdb.Tally{
			ID: ref.ID, BoardID: ref.Board, Deleted: true, Views: views[i],
			Likes: likes[i].Value, LikesVersion: likes[i].Version, Comments: comments[i].Value, CommentsVersion: comments[i].Version,
		}}
		if state := states[i]; state != nil {
			setPlace(c.expected, state.Revision, state.MovedTo, state.State)
		}
		if ref.ID >= oldest && c.isNeeded() {
			needed = append(needed, c)
		}
	}
	return needed, nil
}

func (a tallyCheck) compare(ctx context.Context, refs []event.ArticleRef) ([]verify.Suspect[event.ArticleRef], error) {
	needed, err := a.corrections(ctx, refs)
	return batch.Map(needed, func(c correction) verify.Suspect[event.ArticleRef] {
		return verify.Differs(c.article, graph.ArticleID(c.article), describeTally(c.found), describeTally(c.expected))
	}), err
}

func describeTally(t *hotdb.Tally) string {
	if t.Deleted {
		return "deleted"
	}
	text := fmt.Sprintf("likes=%d (version %d) comments=%d (version %d) views=%d", t.Likes, t.LikesVersion, t.Comments, t.CommentsVersion, t.Views)
	if t.MovedTo != 0 {
		text += " on " + graph.BoardID(t.MovedTo)
	}
	if t.Withheld {
		text += ", withheld"
	}
	return text
}

func (a tallyCheck) repair(ctx context.Context, refs []event.ArticleRef) error {
	needed, err := a.corrections(ctx, refs)
	if err != nil {
		return err
	}
	var absent, wrong []change
	for _, c := range needed {
		if c.found.Revision == 0 {
			absent = append(absent, change{c.article, c.applyTo})
		} else {
			wrong = append(wrong, change{c.article, c.applyTo})
		}
	}
	// After an import every tally is absent and no list is cached, so those are only saved. If a list is
	// cached after all, the check of cached lists runs later and repairs it.
	if _, _, err := a.saveChanges(ctx, absent); err != nil {
		return err
	}
	return a.updateAll(ctx, wrong)
}

// applyTo corrects a tally, and reports whether that changed it. Events may have updated the tally since it
// was compared. It keeps their counts where they are newer than the expected ones.
func (c correction) applyTo(t *hotdb.Tally) bool {
	next := *c.expected
	next.Revision = t.Revision
	if t.LikesVersion != c.found.LikesVersion {
		takeIfNewer(&next.Likes, &next.LikesVersion, event.Count{Value: t.Likes, Version: t.LikesVersion})
	}
	if t.CommentsVersion != c.found.CommentsVersion {
		takeIfNewer(&next.Comments, &next.CommentsVersion, event.Count{Value: t.Comments, Version: t.CommentsVersion})
	}
	if t.Views != c.found.Views {
		next.Views = max(next.Views, t.Views)
	}
	if t.ArticleRevision != c.found.ArticleRevision && t.ArticleRevision > next.ArticleRevision {
		next.ArticleRevision, next.MovedTo, next.Withheld, next.Deleted = t.ArticleRevision, t.MovedTo, t.Withheld, t.Deleted
	}
	changed := describeTally(&next) != describeTally(t) || next.ArticleRevision < t.ArticleRevision
	*t = next
	return changed
}
