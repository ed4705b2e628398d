package comment

import (
	"cmp"
	"context"

	"madang/contract/call"
	"madang/contract/event"
	"madang/contract/viewer"
	"madang/ent/commentdb"
	"madang/internal/fault"
	"madang/internal/store"
	"madang/internal/text"
	"madang/internal/text/markdown"
	"madang/subgraphs/comment/path"
)

// Draft is a request for a comment.
type Draft struct {
	Article event.ArticleRef
	// Parent is nil for a top-level comment.
	Parent         *event.CommentRef
	Body           string
	IdempotencyKey *string
}

// Create adds a comment to a thread. A retry with the same idempotency key returns the first one.
func (s *Service) Create(ctx context.Context, by viewer.Viewer, draft Draft) (*Comment, error) {
	request, badKey := store.NewRequest(by.User, draft.IdempotencyKey, draft.Parent, draft.Body)
	if err := cmp.Or(by.MustSignIn(), checkBody(draft.Body), badKey); err != nil {
		return nil, err
	}
	article, err := call.RequireArticle(ctx, call.CheckArticle.Via(s.peers), by, draft.Article)
	if err != nil {
		return nil, err
	}
	hold, err := call.MustHold(ctx, s.peers, by, draft.Body)
	if err != nil {
		return nil, err
	}
	row, err := writeThread(ctx, s, draft.Article, func(tx *transaction, thread *commentdb.Thread) (*commentdb.Comment, error) {
		id, isRetry, err := tx.Admit(ctx, thread.ID, request)
		if isRetry || err != nil {
			// A banned user gets FORBIDDEN even for a retry or a reused key, as when posting an article.
			if err := cmp.Or(by.MayWrite(), err); err != nil {
				return nil, err
			}
			return findSeen(ctx, tx.DB, by, article, event.CommentRef{ID: id, Article: thread.ID})
		}
		parent, newPath, err := allocatePath(ctx, tx, by, article, thread, draft.Parent)
		if err != nil {
			return nil, err
		}
		if err := cmp.Or(checkDepth(newPath, article.MaxCommentDepth), article.MayComment(by)); err != nil {
			return nil, err
		}
		row := &commentdb.Comment{ID: id, AuthorID: by.User, Path: string(newPath), Body: draft.Body, Held: hold}
		return insert(ctx, tx, article, thread, parent, row)
	})
	if err != nil {
		return nil, err
	}
	return s.commentOf(article, row), nil
}

// insert takes nil for the parent of a top-level comment. A held one has its path, and counts nowhere yet.
func insert(ctx context.Context, tx *transaction, article *call.ArticleState, thread *commentdb.Thread, parent, row *commentdb.Comment) (*commentdb.Comment, error) {
	gain := 1
	if row.Held {
		gain = 0
	}
	if parent != nil {
		row.ParentID = parent.ID
		if err := addToReplies(ctx, tx, parent, gain); err != nil {
			return nil, err
		}
	}
	row, err := tx.DB.Comment.Create().SetID(row.ID).SetArticleID(thread.ID).SetParentID(row.ParentID).SetAuthorID(row.AuthorID).
		SetPath(row.Path).SetBody(row.Body).SetHeld(row.Held).SetWithheld(row.Held).SetAbsent(row.Held).Save(ctx)
	if err != nil {
		return nil, err
	}
	if err := countInBlock(ctx, tx, thread, row.Path, gain); err != nil {
		return nil, err
	}
	change, err := changeOf(ctx, tx, row.AuthorID, event.Created, article, row)
	if err != nil {
		return nil, err
	}
	thread.Comments += gain
	return row, saveThread(ctx, tx, thread, change)
}

// allocatePath takes the next unused path below a parent, or at the top level if ref is nil. It returns the
// parent with it.
func allocatePath(
	ctx context.Context, tx *transaction, by viewer.Viewer, article *call.ArticleState, thread *commentdb.Thread, ref *event.CommentRef,
) (*commentdb.Comment, path.Path, error) {
	if ref == nil {
		newPath, err := childOf("", thread.RepliesIssued)
		thread.RepliesIssued++
		return nil, newPath, err
	}
	if ref.Article != thread.ID {
		return nil, "", call.ErrNoComment
	}
	parent, err := find(ctx, tx.DB, *ref)
	if err != nil {
		return nil, "", err
	}
	newPath, isFull := childOf(path.Path(parent.Path), parent.RepliesIssued)
	if err := cmp.Or(call.MayAddTo(sightOf(by, article, parent), call.ErrNoComment), isFull); err != nil {
		return nil, "", err
	}
	parent.RepliesIssued++
	return parent, newPath, nil
}

func childOf(parent path.Path, earlier int64) (path.Path, error) {
	newPath, err := parent.Child(earlier)
	if err != nil {
		return "", fault.BeyondLimit(fault.TooMany, "parentId", path.MaxChildren, "has had %d replies, and can take no more")
	}
	return newPath, nil
}

func checkDepth(newPath path.Path, limit int) error {
	if newPath.Depth() > limit {
		return fault.BeyondLimit(fault.TooDeep, "parentId", limit, "is too deep: this board allows %d levels")
	}
	return nil
}

func checkBody(body string) error { return text.Body("body", body, markdown.MaxLength) }
