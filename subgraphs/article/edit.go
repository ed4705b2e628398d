package article

import (
	"cmp"
	"context"

	"github.com/99designs/gqlgen/graphql"

	"madang/contract/call"
	"madang/contract/event"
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
func (s *Service) Edit(ctx context.Context, by viewer.Viewer, ref event.ArticleRef, edit Edit) (*event.ArticleChange, error) {
	title, badTitle := graph.PatchText("title", edit.Title, maxTitle)
	body, badBody := graph.PatchRequired("body", edit.Body, checkBody)
	attachments, badAttachments := checkAttachments(edit.Attachments.Value())
	if err := cmp.Or(by.MustSignIn(), badTitle, badBody, badAttachments); err != nil {
		return nil, err
	}
	if _, err := call.RequireArticle(ctx, s.checkArticle, by, ref); err != nil {
		return nil, err
	}
	var excerpt *string
	if body != nil {
		excerpt = new(markdown.Excerpt(*body))
	}
	return store.Write(ctx, s.db, func(tx *transaction) (*event.ArticleChange, error) {
		row, err := find(ctx, tx.DB, ref, article.Deleted(false), sqldb.ForUpdate)
		if err != nil {
			return nil, err
		}
		if err := cmp.Or(by.MayEdit(row.AuthorID), fault.CheckVersion(edit.ExpectedVersion, row.Version)); err != nil {
			return nil, err
		}
		update := tx.DB.Article.Update().SetEditedAt(s.now()).SetNillableTitle(title).SetNillableBody(body)
		if excerpt != nil {
			update.SetExcerpt(*excerpt).SetExcerptRules(markdown.Rules)
		}
		if edit.Attachments.IsSet() {
			update.SetAttachments(attachments)
		}
		if row, err = save(ctx, tx, ref, update.AddVersion(1)); err != nil {
			return nil, err
		}
		return emitChange(tx, by.User, changeOf(row)), nil
	})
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
