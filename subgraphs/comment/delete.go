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
)

// Delete erases a comment's text. It leaves a placeholder for as long as it has live replies, and returns
// that, or nil. Deleting it again changes nothing.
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
		if row.AuthorID != by.User {
			tx.Emit(event.StaffActed.Event(thread.ID, event.StaffAction{ID: tx.NewID(), Kind: event.Delete, Actor: by.User, User: row.AuthorID, Post: ref.Post()}))
		}
		err = alter(ctx, tx, by.User, article, thread, row, func(row *commentdb.Comment) {
			row.Deleted = true
			row.Version++
		})
		if err != nil {
			return nil, err
		}
		return row, prune(ctx, tx, row)
	})
	if left == nil || left.Absent || err != nil {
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

// prune replaces a deleted row with a tombstone, if no row is below it. That may leave its parent so too, and so
// it goes on upwards. The thread has ceased to show them already.
func prune(ctx context.Context, tx *transaction, row *commentdb.Comment) (err error) {
	for row != nil && row.Deleted && row.Absent {
		if hasReplies, err := inThread(tx.DB, row.ArticleID).Where(comment.ParentID(row.ID)).Exist(ctx); hasReplies || err != nil {
			return err
		}
		if err := tx.DB.Comment.DeleteOne(row).Where(comment.ArticleID(row.ArticleID)).Exec(ctx); err != nil {
			return err
		}
		if err := tx.DB.Tombstone.Create().SetID(row.ID).SetArticleID(row.ArticleID).SetAuthorID(row.AuthorID).Exec(ctx); err != nil {
			return err
		}
		row, err = findParent(ctx, tx, row)
	}
	return err
}
