package article

import (
	"cmp"
	"context"
	"slices"

	"madang/contract/call"
	"madang/contract/event"
	"madang/contract/viewer"
	"madang/ent/articledb"
	"madang/internal/batch"
	"madang/internal/fault"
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
	done, err := s.posts.Do(ctx, board, post{by, request, row})
	if err = cmp.Or(err, done.refusal); err == nil && !done.change.IsCreate() {
		// This is a retry, and the article has changed since. It may be out of its author's sight by now.
		_, err = call.RequireArticle(ctx, s.checkArticle, by, done.change.Article.ArticleRef)
	}
	return done.change, err
}

// post is a checked request. Its row lacks only an ID.
type post struct {
	by      viewer.Viewer
	request store.Request
	row     *articledb.Article
}

// posted is the article that a request made or had made before, or why it was refused.
type posted struct {
	change  *event.ArticleChange
	refusal error
}

// createAll saves a batch of one board's articles in one transaction. Separate ones would only wait for each
// other on the count's lock.
func (s *Service) createAll(ctx context.Context, board ids.ID, posts []post) ([]posted, error) {
	// A transaction must stay on one shard, and boards are not sharded. They are never deleted either, so it
	// is safe to check before the transaction.
	readers, err := readersOf(ctx, s.db.Read, board)
	if err != nil {
		return nil, err
	}
	refusals := batch.Map(posts, func(p post) posted { return posted{refusal: cmp.Or(mayRead(p.by, readers), p.by.MayWrite())} })
	if !slices.ContainsFunc(refusals, func(p posted) bool { return p.refusal == nil }) {
		return refusals, nil
	}
	return store.Write(ctx, s.db, func(tx *transaction) ([]posted, error) {
		if err := lockCount(ctx, tx, board); err != nil {
			return nil, err
		}
		results, made := slices.Clone(refusals), map[ids.ID]*event.ArticleChange{}
		var rows []*articledb.Article
		for i, p := range posts {
			if results[i].refusal != nil {
				continue
			}
			id, isRetry, err := tx.Admit(ctx, board, p.request)
			switch {
			case fault.Is(err, fault.Conflict):
				results[i].refusal = err
			case err != nil:
				return nil, err
			case !isRetry:
				p.row.ID = id
				rows, made[id] = append(rows, p.row), changeOf(p.row)
			case made[id] == nil:
				first, err := find(ctx, tx.DB, event.ArticleRef{ID: id, Board: board})
				if err != nil {
					return nil, err
				}
				made[id] = changeOf(first)
			}
			results[i].change = made[id]
		}
		return results, insertAll(ctx, tx, board, rows, made)
	})
}

// bytesPerInsert keeps a statement far below what MySQL and Vitess take.
const bytesPerInsert = 1 << 20

func insertAll(ctx context.Context, tx *transaction, board ids.ID, rows []*articledb.Article, changes map[ids.ID]*event.ArticleChange) error {
	if len(rows) == 0 {
		return nil
	}
	size := func(row *articledb.Article) int { return len(row.Body) + len(row.Attachments)*(maxURL+maxAlt) }
	for some := range batch.ChunkBy(rows, size, bytesPerInsert) {
		err := tx.DB.Article.MapCreateBulk(some, func(create *articledb.ArticleCreate, i int) {
			row := some[i]
			create.SetID(row.ID).SetBoardID(board).SetAuthorID(row.AuthorID).SetTitle(row.Title).SetBody(row.Body).
				SetAttachments(row.Attachments).SetExcerpt(row.Excerpt).SetExcerptRules(row.ExcerptRules)
		}).Exec(ctx)
		if err != nil {
			return err
		}
	}
	count, err := addToBoard(ctx, tx, board, +1, batch.Map(rows, func(row *articledb.Article) ids.ID { return row.ID })...)
	for _, row := range rows {
		changes[row.ID].BoardCount = count
		emitChange(tx, row.AuthorID, changes[row.ID])
	}
	return err
}
