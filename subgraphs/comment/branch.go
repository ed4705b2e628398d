package comment

import (
	"context"

	"madang/contract/call"
	"madang/ent/commentdb"
	"madang/ent/commentdb/comment"
	"madang/graph"
	"madang/internal/batch"
	"madang/internal/ids"
)

// TopLevel reads a thread's comments of depth 1, from a cursor on.
func (s *Service) TopLevel(ctx context.Context, article *call.ArticleState, slice graph.Slice) ([]*Comment, error) {
	return s.below(ctx, article, 0, slice)
}

// Replies reads the comments directly below one, from a cursor on.
func (s *Service) Replies(ctx context.Context, parent *Comment, slice graph.Slice) ([]*Comment, error) {
	if count, isKnown := knownReplies(parent.Comment); isKnown && count == 0 {
		return nil, nil
	}
	return s.below(ctx, parent.Article, parent.ID, slice)
}

func (s *Service) below(ctx context.Context, article *call.ArticleState, parent ids.ID, slice graph.Slice) ([]*Comment, error) {
	rows, err := s.loadInOrder(ctx, article.ID, comment.And(comment.ParentID(parent), comment.PathGT(slice.After)), slice.Limit())
	return batch.Map(rows, func(row *commentdb.Comment) *Comment { return s.commentOf(article, row) }), err
}

// ReplyCount is how many Replies has.
func (s *Service) ReplyCount(ctx context.Context, parent *Comment) (int, error) {
	return countReplies(ctx, s.db.Read, parent.Comment)
}

// knownReplies is the stored count. A row from the first release has none until its backfill.
func knownReplies(row *commentdb.Comment) (count int, isKnown bool) {
	if row.Replies == nil {
		return 0, row.RepliesIssued == 0
	}
	return *row.Replies, true
}

func countReplies(ctx context.Context, db *commentdb.Client, row *commentdb.Comment) (int, error) {
	if count, isKnown := knownReplies(row); isKnown {
		return count, nil
	}
	return shownIn(db, row.ArticleID).Where(comment.ParentID(row.ID)).Count(ctx)
}

// addToReplies must come before the thread begins or ceases to show the reply, under the thread's lock.
func addToReplies(ctx context.Context, tx *transaction, parent *commentdb.Comment, by int) error {
	count, err := countReplies(ctx, tx.DB, parent)
	if err != nil {
		return err
	}
	parent.Replies = new(count + by)
	return tx.DB.Comment.Update().Where(matchingRef(refOf(parent))).SetReplies(*parent.Replies).SetRepliesIssued(parent.RepliesIssued).Exec(ctx)
}
