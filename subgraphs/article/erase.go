package article

import (
	"context"

	"madang/contract/call"
	"madang/contract/event"
	"madang/ent/articledb"
	"madang/internal/batch"
	"madang/internal/events/jobs"
	"madang/internal/events/stream"
	"madang/internal/store"
)

// erase deletes the articles of an account that has ended, or leaves them with no author.
var erase = jobs.Kind[event.Deletion]{Name: "erase_articles"}

// erasedAtOnce keeps a transaction so short that other writers hardly wait for it.
const erasedAtOnce = 20

func (s *Service) startErasing(ctx context.Context, ended event.Deletion) error {
	// Each of these is outranked by the event that erasing its article sends.
	err := stream.EraseParked(ctx, s.bus, event.ArticleChanged, func(parked event.ArticleChange) bool {
		return parked.Article.Author == ended.User && (parked.Body != "" || parked.Article.Title != "" || parked.Article.Excerpt != "")
	})
	if err != nil {
		return err
	}
	return store.Exec(ctx, s.db, func(tx *transaction) error {
		tx.Emit(erase.Start(ended.User, ended))
		return nil
	})
}

// eraseSome needs no place in the list, as an erased article is no longer the user's.
func (s *Service) eraseSome(ctx context.Context, ended event.Deletion) (*event.Deletion, error) {
	found, err := s.byAuthor(ctx, call.AuthorRange{Author: ended.User, Limit: erasedAtOnce})
	if len(found) == 0 || err != nil {
		return nil, err
	}
	return &ended, s.alterAll(ctx, 0, batch.Map(found, func(a call.Standing) event.ArticleRef { return a.Article }), func(row *articledb.Article) {
		if row.AuthorID = 0; ended.DeletePosts {
			row.Deleted = true
			row.Version++
		}
	})
}
