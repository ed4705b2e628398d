package comment

import (
	"context"
	"slices"

	"entgo.io/ent/dialect/sql"

	"madang/contract/call"
	"madang/contract/event"
	"madang/contract/visibility"
	"madang/ent/commentdb"
	"madang/ent/commentdb/comment"
	"madang/ent/commentdb/thread"
	"madang/internal/batch"
	"madang/internal/ids"
	"madang/internal/store"
	"madang/internal/store/sqldb"
)

// These answer the moderation subgraph, which has checked who may do what.

func (s *Service) mark(ctx context.Context, marking call.Marking[event.PostRef]) (struct{}, error) {
	return struct{}{}, s.alterAll(ctx, marking.Actor, marking.Targets, func(row *commentdb.Comment) { row.Marks = row.Marks.With(marking.Mark) })
}

func (s *Service) approve(ctx context.Context, approval call.Approval) (struct{}, error) {
	return struct{}{}, s.alterAll(ctx, approval.Actor, approval.Posts, func(row *commentdb.Comment) {
		if stateOf(row) == visibility.Held && row.Version == approval.Versions[slices.Index(approval.Posts, refOf(row).Post())] {
			row.Held = false
		}
	})
}

// alterAll is alter for comments of any threads. It passes over those that are gone.
func (s *Service) alterAll(ctx context.Context, actor ids.ID, posts []event.PostRef, how alteration) error {
	refs := batch.Map(posts, event.PostRef.Comment)
	threads, err := s.db.Read.Thread.Query().Where(thread.IDIn(event.ThreadsOf(refs)...), thread.Closed(false)).Order(thread.ByID()).All(ctx)
	if len(threads) == 0 || err != nil {
		return err
	}
	articles, err := call.LoadArticleStates.Do(ctx, s.peers, batch.Map(threads, threadRef))
	if err != nil {
		return err
	}
	articles = slices.DeleteFunc(articles, (*call.ArticleState).IsGone)
	return store.ExecEach(ctx, s.db, articles, func(a *call.ArticleState) ids.ID { return a.ID }, func(tx *transaction, articles []*call.ArticleState) error {
		for _, article := range articles {
			if err := alterInThread(ctx, tx, actor, article, refs, how); err != nil {
				return err
			}
		}
		return nil
	})
}

// alterInThread reads each comment only when its turn comes, since altering one may change the rows above it.
func alterInThread(ctx context.Context, tx *transaction, actor ids.ID, article *call.ArticleState, refs []event.CommentRef, how alteration) error {
	locked, err := tx.DB.Thread.Query().Where(thread.ID(article.ID), sqldb.ForUpdate).Only(ctx)
	if err != nil || locked.Closed {
		return err
	}
	for _, ref := range refs {
		if ref.Article != article.ID {
			continue
		}
		row, err := findBare(ctx, tx, ref)
		if err == nil && !row.Deleted {
			if err = alter(ctx, tx, actor, article, locked, row, how); err == nil {
				err = prune(ctx, tx, row)
			}
		}
		if commentdb.MaskNotFound(err) != nil {
			return err
		}
	}
	return nil
}

func (s *Service) standings(ctx context.Context, posts []event.PostRef) ([]*call.Standing, error) {
	found, threads, err := s.standingsOf(ctx, s.db.Read.Comment.Query().Where(matchingRefs(batch.Map(posts, event.PostRef.Comment))))
	found = slices.DeleteFunc(found, func(c call.Standing) bool { return c.State.IsFinal() || threads[c.Article.ID].Closed })
	return batch.Align(posts, found, func(c call.Standing) (event.PostRef, call.Standing) { return c.Post, c }), err
}

func (s *Service) standingsByAuthor(ctx context.Context, wanted call.AuthorRange) ([]call.Standing, error) {
	found, _, err := s.standingsOf(ctx, s.db.Read.Comment.Query().
		Where(comment.AuthorID(wanted.Author), sql.FieldEQ(comment.FieldDeleted, 0), comment.IDGT(wanted.After)).Order(comment.ByID()).Limit(wanted.Limit))
	return found, err
}

func (s *Service) standingsOf(ctx context.Context, comments *commentdb.CommentQuery) ([]call.Standing, map[ids.ID]*commentdb.Thread, error) {
	rows, err := comments.Select(stateColumns...).All(ctx)
	if len(rows) == 0 || err != nil {
		return nil, nil, err
	}
	threads, err := s.threadsOf(ctx, rows)
	if err != nil {
		return nil, nil, err
	}
	return batch.Map(rows, func(row *commentdb.Comment) call.Standing { return standingOf(row, threads[row.ArticleID]) }), threads, nil
}

func (s *Service) threadsOf(ctx context.Context, rows []*commentdb.Comment) (map[ids.ID]*commentdb.Thread, error) {
	found, err := s.db.Read.Thread.Query().Where(thread.IDIn(event.ThreadsOf(batch.Map(rows, refOf))...)).All(ctx)
	threads := map[ids.ID]*commentdb.Thread{}
	for _, t := range found {
		threads[t.ID] = t
	}
	return threads, err
}

func standingOf(row *commentdb.Comment, in *commentdb.Thread) call.Standing {
	return call.Standing{Post: refOf(row).Post(), Article: threadRef(in), Author: row.AuthorID, Version: row.Version, State: stateOf(row), Marks: row.Marks}
}

func (s *Service) countNew(ctx context.Context, period call.Period) (int, error) {
	return s.db.Read.Comment.Query().Where(comment.IDGTE(period.First), comment.IDLT(period.End), comment.Deleted(false), comment.Withheld(false)).Count(ctx)
}
