package article

import (
	"cmp"
	"context"

	"madang/contract/call"
	"madang/contract/event"
	"madang/contract/viewer"
	"madang/ent/articledb"
	"madang/ent/articledb/board"
	"madang/internal/ids"
)

// Move takes an article to another board. Its ID, and so all that refers to it, stays as it is.
func (s *Service) Move(ctx context.Context, by viewer.Viewer, ref event.ArticleRef, to ids.ID) (*event.ArticleChange, error) {
	if err := by.MustSignIn(); err != nil {
		return nil, err
	}
	_, missing := call.RequireArticle(ctx, s.checkArticle, by, ref)
	readers, err := readersOf(ctx, s.db.Read, board.ID(to))
	if err := cmp.Or(missing, err, readers.require(by, to), by.MayModerate()); err != nil {
		return nil, err
	}
	moved, err := s.changePlace(ctx, by, ref, func(row *articledb.Article) {
		row.MovedTo = to
		if to == row.BoardID {
			row.MovedTo = 0
		}
		row.Changes++
	})
	if err == nil && moved.Article.State().IsFinal() {
		return nil, call.ErrNoArticle
	}
	return moved, err
}
