package article

import (
	"cmp"
	"context"

	"madang/contract/call"
	"madang/contract/event"
	"madang/contract/viewer"
	"madang/ent/articledb"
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
	row := &articledb.Article{
		BoardID: board, AuthorID: by.User, Version: 1, Title: title, Body: body, Attachments: attachments,
		Excerpt: markdown.Excerpt(body), ExcerptRules: markdown.Rules,
	}
	done, err := s.enqueue(ctx, post{by, request, row})
	if err := cmp.Or(err, done.refusal); err != nil {
		return nil, err
	}
	done.await()
	if !done.change.IsCreate() {
		// This is a retry, and the article has changed since. It may be out of its author's sight by now.
		_, err = call.RequireArticle(ctx, s.checkArticle, by, done.change.Article.ArticleRef)
	}
	return done.change, err
}
