package hot

import (
	"cmp"
	"context"
	"fmt"

	"madang/ent/hotdb"
	"madang/ent/hotdb/tally"
	"madang/event"
	"madang/graph"
	"madang/internal/audit"
	"madang/internal/batch"
	"madang/internal/ids"
	"madang/internal/rpc"
	"madang/internal/sqldb"
	"madang/internal/store"
)

// tallyAudit compares tallies with the owners of their counts.
type tallyAudit struct {
	*Service
	peers *rpc.Client
}

// correction is a tally as it was found, at revision zero if it was absent, and as it should be.
type correction struct {
	article    event.ArticleRef
	found, due *hotdb.Tally
}

func (c correction) isNeeded() bool {
	found, due := c.found, c.due
	if due.Deleted {
		return found.Revision > 0 && !found.Deleted
	}
	// A version above the owner's would turn away the events to come.
	return found.Deleted || found.Likes != due.Likes || found.Comments != due.Comments || found.Views != due.Views ||
		found.LikesVersion > due.LikesVersion || found.CommentsVersion > due.CommentsVersion
}

// corrections reads the tallies before the owners, so that no sound tally is the newer of the two.
func (a tallyAudit) corrections(ctx context.Context, refs []event.ArticleRef) (needed []correction, err error) {
	articles := event.ArticleIDs(refs)
	rows, err := a.db.Read.Tally.Query().Where(tally.IDIn(articles...)).All(ctx)
	if err != nil {
		return nil, err
	}
	likes, badLikes := event.CountLikes.Do(ctx, a.peers, refs)
	comments, badComments := event.CountComments.Do(ctx, a.peers, refs)
	views, badViews := event.CountSavedViews.Do(ctx, a.peers, refs)
	states, badStates := event.LoadArticleStates.Do(ctx, a.peers, refs)
	if err := cmp.Or(badLikes, badComments, badViews, badStates); err != nil {
		return nil, err
	}
	found := batch.OrZero(batch.Align(articles, rows, func(row *hotdb.Tally) (ids.ID, hotdb.Tally) { return row.ID, *row }))
	oldest := a.calendar.oldestKept()
	for i, ref := range refs {
		c := correction{article: ref, found: found[i], due: &hotdb.Tally{
			ID: ref.ID, BoardID: ref.Board, Deleted: states[i] == nil || states[i].Deleted, Views: views[i],
			Likes: likes[i].Value, LikesVersion: likes[i].Version, Comments: comments[i].Value, CommentsVersion: comments[i].Version,
		}}
		if ref.ID >= oldest && c.isNeeded() {
			needed = append(needed, c)
		}
	}
	return needed, nil
}

func (a tallyAudit) compare(ctx context.Context, refs []event.ArticleRef) ([]audit.Suspect[event.ArticleRef], error) {
	needed, err := a.corrections(ctx, refs)
	return batch.Map(needed, func(c correction) audit.Suspect[event.ArticleRef] {
		return audit.Differs(c.article, graph.ArticleID(c.article), describeTally(c.found), describeTally(c.due))
	}), err
}

func describeTally(t *hotdb.Tally) string {
	if t.Deleted {
		return "deleted"
	}
	return fmt.Sprintf("likes=%d (version %d) comments=%d (version %d) views=%d", t.Likes, t.LikesVersion, t.Comments, t.CommentsVersion, t.Views)
}

func (a tallyAudit) repair(ctx context.Context, refs []event.ArticleRef) error {
	needed, err := a.corrections(ctx, refs)
	if err != nil {
		return err
	}
	var absent, wrong []correction
	for _, c := range needed {
		if c.found.Revision == 0 {
			absent = append(absent, c)
		} else {
			wrong = append(wrong, c)
		}
	}
	if len(absent) > 0 && a.insertAll(ctx, absent) != nil {
		wrong = needed // An event made one of them meanwhile, or the database takes them only singly.
	}
	return audit.Each(ctx, wrong, a.correct)
}

// insertAll leaves the lists in Redis to their own check, which follows.
func (a tallyAudit) insertAll(ctx context.Context, absent []correction) error {
	table := a.db.Autocommit.Tally
	return table.CreateBulk(batch.Map(absent, func(c correction) *hotdb.TallyCreate {
		t := c.due
		return table.Create().SetID(t.ID).SetBoardID(t.BoardID).SetRevision(1).SetDeleted(t.Deleted).
			SetLikes(t.Likes).SetLikesVersion(t.LikesVersion).SetComments(t.Comments).SetCommentsVersion(t.CommentsVersion).SetViews(t.Views)
	})...).Exec(ctx)
}

func (a tallyAudit) correct(ctx context.Context, c correction) error {
	var was, is Ranked
	err := store.Exec(ctx, a.db, func(tx *transaction) error {
		row, err := tx.DB.Tally.Query().Where(tally.ID(c.article.ID), sqldb.ForUpdate).Only(ctx)
		if hotdb.IsNotFound(err) {
			row = &hotdb.Tally{ID: c.article.ID, BoardID: c.article.Board}
		} else if err != nil {
			return err
		}
		next := c.applyTo(row)
		was, is = a.weights.rank(row), a.weights.rank(next)
		return save(ctx, tx, next)
	})
	if err != nil {
		return err
	}
	return a.move(ctx, was, is)
}

// applyTo gives a locked tally's next revision. It keeps what events have brought since the tally
// was found, if that is newer than what the owners said.
func (c correction) applyTo(locked *hotdb.Tally) *hotdb.Tally {
	next := *c.due
	next.Revision = locked.Revision + 1
	if locked.LikesVersion != c.found.LikesVersion {
		takeIfNewer(&next.Likes, &next.LikesVersion, event.Count{Value: locked.Likes, Version: locked.LikesVersion})
	}
	if locked.CommentsVersion != c.found.CommentsVersion {
		takeIfNewer(&next.Comments, &next.CommentsVersion, event.Count{Value: locked.Comments, Version: locked.CommentsVersion})
	}
	if locked.Views != c.found.Views {
		next.Views = max(next.Views, locked.Views)
	}
	next.Deleted = next.Deleted || locked.Deleted && !c.found.Deleted
	return &next
}
