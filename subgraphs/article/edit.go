package article

import (
	"cmp"
	"context"

	"github.com/99designs/gqlgen/graphql"

	"madang/ent/articledb"
	"madang/ent/articledb/article"
	"madang/event"
	"madang/graph"
	"madang/graph/viewer"
	"madang/internal/markdown"
	"madang/internal/sqldb"
	"madang/internal/store"
)

// Edit holds the fields to change, and the version that the editor saw.
type Edit struct {
	ExpectedVersion int
	Title           graphql.Omittable[*string]
	Body            graphql.Omittable[*string]
	Attachments     graphql.Omittable[[]event.Attachment]
}

// Edit changes an article, unless someone has changed it since the editor loaded it.
func (s *Service) Edit(ctx context.Context, by viewer.Viewer, ref event.ArticleRef, edit Edit) (*event.ArticleChange, error) {
	title, badTitle := graph.PatchText("title", edit.Title, maxTitle)
	body, badBody := graph.PatchRequired("body", edit.Body, checkBody)
	attachments, badAttachments := checkAttachments(edit.Attachments.Value())
	if err := cmp.Or(by.MustSignIn(), badTitle, badBody, badAttachments); err != nil {
		return nil, err
	}
	var excerpt *string
	if body != nil {
		excerpt = new(markdown.Excerpt(*body))
	}
	return store.Write(ctx, s.db, func(tx *transaction) (*event.ArticleChange, error) {
		row, err := findLive(ctx, tx.DB, ref, sqldb.ForUpdate)
		if err != nil {
			return nil, err
		}
		if err := cmp.Or(by.MayEdit(row.AuthorID), graph.CheckVersion(edit.ExpectedVersion, row.Version)); err != nil {
			return nil, err
		}
		update := revise(row).SetEditedAt(s.now()).SetNillableTitle(title).SetNillableBody(body).SetNillableExcerpt(excerpt)
		if edit.Attachments.IsSet() {
			update.SetAttachments(attachments)
		}
		if row, err = update.Save(ctx); err != nil {
			return nil, err
		}
		return announce(tx, changeOf(row)), nil
	})
}

// revise starts the update that makes a row's next version. It names the shard, as every write must.
func revise(row *articledb.Article) *articledb.ArticleUpdateOne {
	return row.Update().Where(article.BoardID(row.BoardID)).AddVersion(1)
}

func announce(tx *transaction, change *event.ArticleChange) *event.ArticleChange {
	tx.Emit(event.ArticleChanged.Event(change.Article.Board, *change))
	return change
}
