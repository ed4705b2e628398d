package article

import (
	"cmp"
	"context"

	"madang/contract/call"
	"madang/contract/upload"
	"madang/contract/viewer"
	"madang/ent/articledb"
	"madang/ent/articledb/stored"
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
func (s *Service) Create(ctx context.Context, by viewer.Viewer, board ids.ID, draft Draft) (*Saved, error) {
	title, badTitle := text.Optional("title", draft.Title, MaxTitle)
	body, badBody := checkBody(draft.Body)
	attachments, badAttachments := checkAttachments(by.User, draft.Attachments)
	request, badKey := store.NewRequest(by.User, draft.IdempotencyKey, title, body, attachments)
	if err := cmp.Or(by.MustSignIn(), badTitle, badBody, badAttachments, badKey); err != nil {
		return nil, err
	}
	hold, err := s.mustHold(ctx, by, title, body, attachments)
	if err != nil {
		return nil, err
	}
	row := &articledb.Article{
		BoardID: board, AuthorID: by.User, Version: 1, Title: title, Body: body, Attachments: attachments,
		Excerpt: upload.Excerpt(body), ExcerptRules: markdown.Rules, BodyImage: bodyImage(by.User, body), Held: hold,
	}
	done, err := s.enqueue(ctx, post{by, request, row})
	if err := cmp.Or(err, done.refusal); err != nil {
		return nil, err
	}
	done.await()
	if done.change.Article.ID == row.ID {
		return savedOf(done.change, false)
	}
	// This is a retry. The article may be out of its author's sight by now.
	state, err := call.RequireArticle(ctx, s.checkArticle, by, done.change.Article.ArticleRef)
	if err != nil {
		return nil, err
	}
	return savedOf(done.change, state.Pinned)
}

func (s *Service) mustHold(ctx context.Context, by viewer.Viewer, title, body string, attachments []stored.Attachment) (bool, error) {
	texts := []string{title, body}
	for _, attachment := range attachments {
		texts = append(texts, attachment.URL, *cmp.Or(attachment.Alt, new("")))
	}
	return call.MustHold(ctx, s.peers, by, texts...)
}
