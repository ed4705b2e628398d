package article

import (
	"cmp"
	"context"

	"github.com/99designs/gqlgen/graphql"

	"madang/contract/call"
	"madang/contract/event"
	"madang/contract/upload"
	"madang/contract/viewer"
	"madang/ent/articledb"
	"madang/ent/articledb/article"
	"madang/graph"
	"madang/internal/fault"
	"madang/internal/ids"
	"madang/internal/store"
	"madang/internal/store/sqldb"
	"madang/internal/text/markdown"
)

// Edit holds the fields to change, and the version that the editor saw.
type Edit struct {
	ExpectedVersion int
	Title           graphql.Omittable[*string]
	Body            graphql.Omittable[*string]
	Attachments     graphql.Omittable[[]AttachmentDraft]
}

// Edit changes an article, unless someone has changed it since the editor loaded it.
func (s *Service) Edit(ctx context.Context, by viewer.Viewer, ref event.ArticleRef, edit Edit) (*Saved, error) {
	title, badTitle := graph.PatchText("title", edit.Title, MaxTitle)
	body, badBody := graph.PatchRequired("body", edit.Body, checkBody)
	attachments, badAttachments := checkAttachments(by.User, edit.Attachments.Value())
	if err := cmp.Or(by.MustSignIn(), badTitle, badBody, badAttachments); err != nil {
		return nil, err
	}
	state, err := call.RequireArticle(ctx, s.checkArticle, by, ref)
	if err != nil {
		return nil, err
	}
	if err := state.MayEdit(by); err != nil {
		return nil, err
	}
	hold := false
	if by.Screened {
		old, err := find(ctx, s.db.Read, ref)
		if err != nil {
			return nil, err
		}
		if !edit.Attachments.IsSet() {
			attachments = old.Attachments
		}
		if hold, err = s.mustHold(ctx, by, *cmp.Or(title, &old.Title), *cmp.Or(body, &old.Body), attachments); err != nil {
			return nil, err
		}
	}
	var excerpt, image string
	if body != nil {
		excerpt, image = upload.Excerpt(*body), bodyImage(by.User, *body)
	}
	return store.Write(ctx, s.db, func(tx *transaction) (*Saved, error) {
		row, err := beginEdit(ctx, tx, ref, edit.ExpectedVersion, hold)
		if err != nil {
			return nil, err
		}
		update := tx.DB.Article.Update().SetEditedAt(s.now()).SetNillableTitle(title).SetNillableBody(body)
		if body != nil {
			update.SetExcerpt(excerpt).SetExcerptRules(markdown.Rules).SetBodyImage(image)
		}
		if edit.Attachments.IsSet() {
			update.SetAttachments(attachments)
		}
		if row, err = save(ctx, tx, refOf(row), update.AddVersion(1)); err != nil {
			return nil, err
		}
		return savedOf(emitChange(tx, by.User, changeOf(row)), state.Pinned)
	})
}

// beginEdit locks the article, and keeps its present version. The hold comes before the new text, so that no
// event shows that text as live.
func beginEdit(ctx context.Context, tx *transaction, ref event.ArticleRef, expectedVersion int, hold bool) (*articledb.Article, error) {
	if hold {
		if err := lockCount(ctx, tx, ref.Board); err != nil {
			return nil, err
		}
	}
	row, err := find(ctx, tx.DB, ref, article.Deleted(false), sqldb.ForUpdate)
	if err != nil {
		return nil, err
	}
	if err := fault.CheckVersion(expectedVersion, row.Version); err != nil {
		return nil, err
	}
	if hold {
		if _, err := alter(ctx, tx, row.AuthorID, func(row *articledb.Article) { row.Held = true }, row); err != nil {
			return nil, err
		}
	}
	return row, keepRevision(ctx, tx, row)
}

// save runs an update and reads the row back. It avoids ent's UpdateOne, which reads back by ID alone and so
// would ask every shard.
func save(ctx context.Context, tx *transaction, ref event.ArticleRef, update *articledb.ArticleUpdate) (*articledb.Article, error) {
	if err := update.Where(article.ID(ref.ID), article.BoardID(ref.Board)).Exec(ctx); err != nil {
		return nil, err
	}
	return find(ctx, tx.DB, ref)
}

func emitChange(tx *transaction, actor ids.ID, change *event.ArticleChange) *event.ArticleChange {
	change.Actor = actor
	tx.Emit(event.ArticleChanged.Event(change.Article.Board, *change))
	return change
}
