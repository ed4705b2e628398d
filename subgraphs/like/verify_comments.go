package like

import (
	"cmp"
	"context"

	"madang/contract/call"
	"madang/contract/event"
	"madang/contract/walk"
	"madang/ent/likedb"
	"madang/ent/likedb/commentlike"
	"madang/ent/likedb/commentlikecount"
	"madang/ent/likedb/predicate"
	"madang/graph"
	"madang/internal/admin/verify"
	"madang/internal/batch"
	"madang/internal/ids"
)

// likedComments walks the likes, and so gives a comment once for each.
func (s *Service) likedComments() verify.Walk[event.CommentRef] {
	likes := verify.Keyset(func(row *likedb.CommentLike) ids.ID { return row.ID }, func(ctx context.Context, after ids.ID) ([]*likedb.CommentLike, error) {
		return s.db.Read.CommentLike.Query().Where(commentlike.IDGT(after)).Order(commentlike.ByID()).Limit(verify.PageSize).All(ctx)
	})
	return verify.Keys(likes, func(row *likedb.CommentLike) event.CommentRef {
		return event.CommentRef{ID: row.CommentID, Article: row.ArticleID}
	})
}

// commentPurgeCheck starts from the likes, since a removed comment is in no walk of the comments.
func (s *Service) commentPurgeCheck() verify.Check[event.CommentRef] {
	return verify.Check[event.CommentRef]{
		What: "likes of deleted comment", Stage: verify.Owned, FinishesImport: true, Walk: s.likedComments(), Compare: s.findLikedButDeleted,
		Repair: func(ctx context.Context, deleted []event.CommentRef) error {
			return verify.Each(ctx, deleted, func(ctx context.Context, ref event.CommentRef) error { return commentPurge.Finish(ctx, s.db, ref) })
		},
	}
}

func (s *Service) findLikedButDeleted(ctx context.Context, refs []event.CommentRef) (suspects []verify.Suspect[event.CommentRef], err error) {
	refs = batch.Distinct(refs)
	states, badStates := call.CommentStates.Do(ctx, s.peers, refs)
	left, badLeft := tallyCommentLikes(ctx, s.db.Read, refs)
	if err := cmp.Or(badStates, badLeft); err != nil {
		return nil, err
	}
	for i, ref := range refs {
		if states[i].State.IsFinal() && left[ref.ID].all > 0 {
			suspects = append(suspects, verify.Differs(ref, graph.CommentID(ref), left[ref.ID].all, 0))
		}
	}
	return suspects, nil
}

func (s *Service) commentCountCheck() verify.Check[event.CommentRef] {
	check := verify.Counter[*likedb.Client, event.CommentRef]{
		What: "comment's like count", DB: s.db, Walk: walk.Comments(s.peers), ID: graph.CommentID,
		Stored: storedCommentCounts,
		Rows: func(ctx context.Context, db *likedb.Client, refs []event.CommentRef) ([]int, error) {
			found, err := tallyCommentsWithImported(ctx, db, refs)
			return batch.Map(refs, func(ref event.CommentRef) int { return found[ref.ID].counted }), err
		},
		Lock: func(ctx context.Context, tx *transaction, ref event.CommentRef) error {
			_, err := lockCommentCount(ctx, tx, ref)
			return err
		},
		// No event is needed, as nobody keeps a copy of these counts.
		Set: func(ctx context.Context, tx *transaction, ref event.CommentRef, count int) error {
			return tx.DB.CommentLikeCount.Update().Where(countsOf(ref)).SetLikes(count).AddVersion(1).Exec(ctx)
		},
	}.Check()
	check.Fill, check.FillWalk = s.fillCommentCounts, s.likedComments()
	return check
}

func storedCommentCounts(ctx context.Context, db *likedb.Client, refs []event.CommentRef) ([]int, error) {
	rows, err := db.CommentLikeCount.Query().Where(countsOf(refs...)).All(ctx)
	return verify.Values(refs, rows, func(row *likedb.CommentLikeCount) (event.CommentRef, int) {
		if row.Closed {
			return countedComment(row), verify.Closed
		}
		return countedComment(row), row.Likes
	}), err
}

func tallyCommentLikes(ctx context.Context, db *likedb.Client, refs []event.CommentRef) (map[ids.ID]tally, error) {
	var groups []likeGroup
	threads := event.ByThread(refs, func(article ids.ID, comments []ids.ID) predicate.CommentLike {
		return commentlike.And(commentlike.ArticleID(article), commentlike.CommentIDIn(comments...))
	})
	err := db.CommentLike.Query().Where(commentlike.Or(threads...)).
		GroupBy(commentlike.FieldCommentID, commentlike.FieldWithheld).Aggregate(likedb.Count()).Scan(ctx, &groups)
	return tallies(groups), err
}

func tallyCommentsWithImported(ctx context.Context, db *likedb.Client, refs []event.CommentRef) (map[ids.ID]tally, error) {
	found, badLikes := tallyCommentLikes(ctx, db, refs)
	counts, badCounts := db.CommentLikeCount.Query().Where(countsOf(refs...), commentlikecount.ImportedGT(0)).Select(commentlikecount.FieldImported).All(ctx)
	for _, count := range counts {
		found[count.ID] = found[count.ID].plus(count.Imported)
	}
	return found, cmp.Or(badLikes, badCounts)
}

// fillCommentCounts is fillCounts for comments that have likes.
func (s *Service) fillCommentCounts(ctx context.Context, refs []event.CommentRef) error {
	liked := batch.Distinct(refs)
	found, err := tallyCommentsWithImported(ctx, s.db.Read, liked)
	if err != nil {
		return err
	}
	return s.db.Autocommit.CommentLikeCount.MapCreateBulk(liked, func(row *likedb.CommentLikeCountCreate, i int) {
		row.SetID(liked[i].ID).SetArticleID(liked[i].Article).SetLikes(found[liked[i].ID].counted).SetVersion(1)
	}).OnConflictColumns(commentlikecount.FieldID).UpdateLikes().Exec(ctx)
}
