package comment

import (
	"context"
	"slices"

	"madang/contract/call"
	"madang/contract/event"
	"madang/contract/visibility"
	"madang/ent/commentdb"
	"madang/ent/commentdb/comment"
	"madang/internal/batch"
	"madang/internal/ids"
)

// alteration changes a comment's row in any way but an edit.
type alteration func(*commentdb.Comment)

// alter is the one way to another state or author, for a comment that is not deleted and whose thread is locked. It keeps
// the thread's count, pages and placeholders exact.
func alter(
	ctx context.Context, tx *transaction, actor ids.ID, article *call.ArticleState, thread *commentdb.Thread, row *commentdb.Comment, how alteration,
) error {
	old := *row
	how(row)
	before, after := stateOf(&old), stateOf(row)
	isSeen := before != after || old.AuthorID != row.AuthorID
	if !isSeen && old.Held == row.Held && slices.Equal(old.Marks, row.Marks) {
		return nil
	}
	if err := saveState(ctx, tx, row); err != nil || !isSeen {
		return err
	}
	moved, err := settle(ctx, tx, thread, row)
	if err != nil {
		return err
	}
	change, err := changeOf(ctx, tx, actor, event.Withheld, article, row)
	if err != nil {
		return err
	}
	if !old.Absent || !row.Absent {
		change.Affected = batch.Distinct(append([]ids.ID{row.ID}, moved...))
	}
	switch {
	case before == after:
		change.Kind = event.Disowned
		if !after.IsListed() {
			change.Affected = nil // A placeholder shows no author.
		}
		return saveThread(ctx, tx, thread, change)
	case after.IsFinal():
		change.Kind = event.Deleted
	case after.IsListed():
		change.Kind, change.Approved = event.Restored, before == visibility.Held
		slices.Reverse(change.Affected) // A reader needs the parents first.
		thread.Comments++
	}
	if before.IsListed() {
		thread.Comments--
	}
	return saveThread(ctx, tx, thread, change)
}

func saveState(ctx context.Context, tx *transaction, row *commentdb.Comment) error {
	update := tx.DB.Comment.Update().Where(matchingRef(refOf(row))).
		SetVersion(row.Version).SetDeleted(row.Deleted).SetHeld(row.Held).SetWithheld(isWithheld(row)).SetAuthorID(row.AuthorID)
	if len(row.Marks) > 0 {
		update.SetMarks(row.Marks)
	}
	if row.Deleted {
		row.Body, row.AuthorName = "", ""
		update.SetBody("").SetAuthorName("")
	}
	if row.Deleted || row.AuthorID == 0 {
		if err := dropRevisions(ctx, tx, refOf(row), row.Version); err != nil {
			return err
		}
	}
	return update.Exec(ctx)
}

// settle has the thread show a row or not, as its state and its replies require. That may bring or take the
// placeholder above it, so it goes on upwards. It returns the rows that came or went.
func settle(ctx context.Context, tx *transaction, thread *commentdb.Thread, row *commentdb.Comment) (moved []ids.ID, err error) {
	for row != nil {
		shown := stateOf(row).IsListed()
		if !shown {
			// It asks the rows and not their count, as a wrong count must not cut a branch off.
			shown, err = shownIn(tx.DB, row.ArticleID).Where(comment.ParentID(row.ID)).Exist(ctx)
		}
		if shown != row.Absent || err != nil {
			return moved, err
		}
		moved = append(moved, row.ID)
		if row, err = setShown(ctx, tx, thread, row, shown); err != nil {
			return nil, err
		}
	}
	return moved, nil
}

// setShown returns the row's parent, if it has one.
func setShown(ctx context.Context, tx *transaction, thread *commentdb.Thread, row *commentdb.Comment, shown bool) (*commentdb.Comment, error) {
	gain := -1
	if row.Absent = !shown; shown {
		gain = +1
	}
	parent, err := findParent(ctx, tx, row)
	if parent != nil {
		err = addToReplies(ctx, tx, parent, gain)
	}
	if err != nil {
		return nil, err
	}
	if err := tx.DB.Comment.Update().Where(matchingRef(refOf(row))).SetAbsent(row.Absent).Exec(ctx); err != nil {
		return nil, err
	}
	return parent, countInBlock(ctx, tx, thread, row.Path, gain)
}

var allButBody = slices.DeleteFunc(slices.Clone(comment.Columns), func(column string) bool { return column == comment.FieldBody })

// findBare is find without the body.
func findBare(ctx context.Context, tx *transaction, ref event.CommentRef) (*commentdb.Comment, error) {
	return tx.DB.Comment.Query().Where(matchingRef(ref)).Select(allButBody...).Only(ctx)
}

func findParent(ctx context.Context, tx *transaction, row *commentdb.Comment) (*commentdb.Comment, error) {
	if row.ParentID == 0 {
		return nil, nil
	}
	return findBare(ctx, tx, parentOf(row))
}
