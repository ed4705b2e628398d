package article

import (
	"context"
	"slices"

	"entgo.io/ent/dialect/sql"

	"madang/contract/call"
	"madang/contract/event"
	"madang/contract/upload"
	"madang/contract/visibility"
	"madang/ent/articledb"
	"madang/ent/articledb/article"
	"madang/ent/articledb/predicate"
	"madang/ent/articledb/stored"
	"madang/internal/batch"
	"madang/internal/ids"
	"madang/internal/store/shardkey"
	"madang/internal/store/sqldb"
)

var allButBody = slices.DeleteFunc(slices.Clone(article.Columns), func(column string) bool { return column == article.FieldBody })

func (s *Service) loadArticles(ctx context.Context, refs []event.ArticleRef) ([]*event.Article, error) {
	rows, err := s.loadRows(ctx, refs, allButBody, article.FieldAttachments)
	if err != nil {
		return nil, err
	}
	err = s.remakeExcerpts(ctx, rows)
	return batch.Align(refs, rows, func(row *articledb.Article) (event.ArticleRef, event.Article) {
		return refOf(row), summaryOf(row)
	}), err
}

func (s *Service) loadBodies(ctx context.Context, refs []event.ArticleRef) ([]*call.Body, error) {
	rows, err := s.loadRows(ctx, refs, []string{article.FieldBoardID, article.FieldVersion, article.FieldBody}, article.FieldBody)
	return batch.Align(refs, rows, func(row *articledb.Article) (event.ArticleRef, call.Body) {
		return refOf(row), call.Body{Version: row.Version, Markdown: row.Body}
	}), err
}

// loadRows reads the given columns of articles. long names those whose values may be large.
func (s *Service) loadRows(ctx context.Context, refs []event.ArticleRef, columns []string, long ...string) ([]*articledb.Article, error) {
	query := func(ctx context.Context, also predicate.Article) ([]*articledb.Article, error) {
		return s.db.Read.Article.Query().Where(matchingRefs(refs), also).Select(columns...).All(ctx)
	}
	return sqldb.LongColumn[*articledb.Article]{
		Names: long,
		ID:    func(row *articledb.Article) ids.ID { return row.ID },
		Reread: func(ctx context.Context, articles []ids.ID) ([]*articledb.Article, error) {
			return query(ctx, article.IDIn(articles...))
		},
	}.Load(ctx, func(short func(*sql.Selector)) ([]*articledb.Article, error) { return query(ctx, short) })
}

func find(ctx context.Context, db *articledb.Client, ref event.ArticleRef, also ...predicate.Article) (*articledb.Article, error) {
	row, err := db.Article.Query().Where(article.ID(ref.ID), article.BoardID(ref.Board)).Where(also...).Only(ctx)
	if articledb.IsNotFound(err) {
		return nil, call.ErrNoArticle
	}
	return row, err
}

// matchingRefs selects articles by their boards as well as their IDs, so that a sharded database asks only
// the shards that hold them.
func matchingRefs(refs []event.ArticleRef) predicate.Article {
	boards := batch.Map(refs, func(ref event.ArticleRef) ids.ID { return ref.Board })
	return article.And(shardkey.In(article.FieldBoardID, boards), article.IDIn(event.ArticleIDs(refs)...))
}

func refOf(row *articledb.Article) event.ArticleRef {
	return event.ArticleRef{ID: row.ID, Board: row.BoardID}
}

func summaryOf(row *articledb.Article) event.Article {
	return event.Article{
		ArticleRef:  refOf(row),
		Version:     row.Version,
		Changes:     row.Changes,
		MovedTo:     row.MovedTo,
		Deleted:     row.Deleted,
		Withheld:    visibility.StateOf(false, row.Held, row.Marks),
		Locked:      row.Locked,
		Author:      row.AuthorID,
		Title:       row.Title,
		Excerpt:     row.Excerpt,
		Attachments: batch.Map(row.Attachments, func(a stored.Attachment) event.Attachment { return event.Attachment{URL: a.URL, Alt: a.Alt} }),
		EditedAt:    row.EditedAt,
		BodyImage:   upload.Name(row.BodyImage),
		CreatedAt:   row.CreatedAt,
		AuthorName:  row.AuthorName,
	}
}

func changeOf(row *articledb.Article) *event.ArticleChange {
	change := &event.ArticleChange{Article: summaryOf(row), Body: row.Body}
	if !hasCurrentExcerpt(row) {
		change.Article.Excerpt = upload.Excerpt(row.Body)
	}
	return change
}
