package comment

import (
	"context"
	"errors"

	"madang/contract/call"
	"madang/contract/event"
	"madang/contract/viewer"
	"madang/ent/commentdb"
	"madang/ent/commentdb/comment"
	"madang/ent/commentdb/tombstone"
	"madang/internal/ids"
)

// Delete erases a comment's text. Its row stays, as a placeholder, for as long as it has replies. It returns
// that placeholder, or nil. Deleting it again changes nothing.
func (s *Service) Delete(ctx context.Context, by viewer.Viewer, ref event.CommentRef) (*Comment, error) {
	if err := by.MustSignIn(); err != nil {
		return nil, err
	}
	article, err := s.articleOf(ctx, by, ref)
	if err != nil {
		return nil, err
	}
	left, err := writeThread(ctx, s, article.ArticleRef, func(tx *transaction, thread *commentdb.Thread) (*commentdb.Comment, error) {
		row, err := find(ctx, tx.DB, ref)
		if errors.Is(err, call.ErrNoComment) {
			return nil, deleteAgain(ctx, tx, by, ref)
		} else if err != nil {
			return nil, err
		}
		if err := by.MayDelete(row.AuthorID); err != nil || stateOf(row).IsFinal() {
			return row, err
		}
		change, err := changeOf(ctx, tx, by, event.Deleted, article, row)
		if err != nil {
			return nil, err
		}
		if stateOf(row).IsListed() {
			thread.Comments--
		}
		if row, err = saveNextVersion(ctx, tx, ref, tx.DB.Comment.Update().SetDeleted(true).SetBody("")); err != nil {
			return nil, err
		}
		removed, err := prune(ctx, tx, thread, row)
		if err != nil {
			return nil, err
		}
		if len(removed) > 0 {
			change.Affected, row = removed, nil
		}
		return row, saveThread(ctx, tx, thread, change)
	})
	if left == nil || err != nil {
		return nil, err
	}
	return s.commentOf(article, left), nil
}

// deleteAgain answers the delete of a comment that has no row. If it has a tombstone, this is a repeat, which
// succeeds for whoever could have deleted it.
func deleteAgain(ctx context.Context, tx *transaction, by viewer.Viewer, ref event.CommentRef) error {
	gone, err := tx.DB.Tombstone.Query().Where(tombstone.ArticleID(ref.Article), tombstone.ID(ref.ID)).Only(ctx)
	if commentdb.IsNotFound(err) {
		return call.ErrNoComment
	} else if err != nil {
		return err
	}
	return by.MayDelete(gone.AuthorID)
}

// prune removes a placeholder that has no replies. That may leave its parent a placeholder without replies
// too, so it goes on upwards.
func prune(ctx context.Context, tx *transaction, thread *commentdb.Thread, row *commentdb.Comment) (removed []ids.ID, err error) {
	for row != nil && stateOf(row).IsFinal() {
		// It asks the rows and not their count, as a wrong count must not cut a branch off.
		if hasReplies, err := inThread(tx.DB, row.ArticleID).Where(comment.ParentID(row.ID)).Exist(ctx); hasReplies || err != nil {
			return removed, err
		}
		parent, err := leaveParent(ctx, tx, row)
		if err != nil {
			return nil, err
		}
		if err := replaceWithTombstone(ctx, tx, thread, row); err != nil {
			return nil, err
		}
		removed, row = append(removed, row.ID), parent
	}
	return removed, nil
}

// leaveParent counts a row out of its parent's replies, and returns the parent if there is one.
func leaveParent(ctx context.Context, tx *transaction, row *commentdb.Comment) (*commentdb.Comment, error) {
	if row.ParentID == 0 {
		return nil, nil
	}
	parent, err := find(ctx, tx.DB, parentOf(row))
	if err != nil {
		return nil, err
	}
	return parent, addToReplies(ctx, tx, parent, -1)
}

func replaceWithTombstone(ctx context.Context, tx *transaction, thread *commentdb.Thread, row *commentdb.Comment) error {
	if err := tx.DB.Comment.DeleteOne(row).Where(comment.ArticleID(row.ArticleID)).Exec(ctx); err != nil {
		return err
	}
	if err := countInBlock(ctx, tx, thread, row.Path, -1); err != nil {
		return err
	}
	return tx.DB.Tombstone.Create().SetID(row.ID).SetArticleID(row.ArticleID).SetAuthorID(row.AuthorID).Exec(ctx)
}
