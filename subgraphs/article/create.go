package article

import (
	"cmp"
	"context"

	"madang/contract/call"
	"madang/contract/event"
	"madang/contract/viewer"
	"madang/internal/ids"
	"madang/internal/store"
	"madang/internal/text"
	"madang/internal/text/markdown"
)

// Draft is a request for an article.
type Draft struct {
	Title          *string
	Body           string
	Attachments    []AttachmentDraft
	IdempotencyKey *string
}

// Create posts an article. A retry with the same idempotency key returns the first one.
func (s *Service) Create(ctx context.Context, by viewer.Viewer, board ids.ID, draft Draft) (*event.ArticleChange, error) {
	title, badTitle := text.Optional("title", draft.Title, maxTitle)
	body, badBody := checkBody(draft.Body)
	attachments, badAttachments := checkAttachments(draft.Attachments)
	request, badKey := store.NewRequest(by.User, draft.IdempotencyKey, title, body, attachments)
	if err := cmp.Or(by.MustSignIn(), badTitle, badBody, badAttachments, badKey); err != nil {
		return nil, err
	}
	// A transaction must stay on one shard, and boards are not sharded. They are never deleted either, so it
	// is safe to check before the transaction.
	if err := cmp.Or(requireBoard(ctx, s.db.Read, by, board), by.MayWrite()); err != nil {
		return nil, err
	}
	excerpt := markdown.Excerpt(body)
	created, err := store.Write(ctx, s.db, func(tx *transaction) (*event.ArticleChange, error) {
		if err := lockCount(ctx, tx, board); err != nil {
			return nil, err
		}
		id, isRetry, err := tx.Admit(ctx, board, request)
		if err != nil {
			return nil, err
		}
		if isRetry {
			first, err := find(ctx, tx.DB, event.ArticleRef{ID: id, Board: board})
			if err != nil {
				return nil, err
			}
			return changeOf(first), nil
		}
		row, err := tx.DB.Article.Create().SetID(id).SetBoardID(board).SetAuthorID(by.User).
			SetTitle(title).SetBody(body).SetAttachments(attachments).
			SetExcerpt(excerpt).SetExcerptRules(markdown.Rules).Save(ctx)
		if err != nil {
			return nil, err
		}
		change := changeOf(row)
		if change.BoardCount, err = addToBoard(ctx, tx, board, id, +1); err != nil {
			return nil, err
		}
		return emitChange(tx, by, change), nil
	})
	if err == nil && !created.IsCreate() {
		// This is a retry, and the article has changed since. It may be out of its author's sight by now.
		_, err = call.RequireArticle(ctx, s.checkArticle, by, created.Article.ArticleRef)
	}
	return created, err
}
