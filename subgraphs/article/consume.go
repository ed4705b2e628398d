package article

import (
	"context"

	"madang/contract/call"
	"madang/contract/event"
	"madang/internal/admin/verify"
	"madang/internal/batch"
	"madang/internal/coalesce"
	"madang/internal/events/jobs"
	"madang/internal/ids"
)

func (s *Service) relistArticle(ctx context.Context, change event.ArticleChange) error {
	article := &change.Article
	if !change.IsCreate() && change.Before == nil && !article.State().IsFinal() {
		return nil // An edit moves it in no list.
	}
	if article.MovedTo != 0 || change.Before != nil && change.Before.Board != article.Board {
		if err := s.arrivals().Derive(ctx, []event.ArticleRef{article.ArticleRef}); err != nil {
			return err
		}
	}
	_, err := s.toPlace.Do(ctx, struct{}{}, article.ArticleRef)
	return err
}

func (s *Service) followThread(ctx context.Context, change event.ThreadChange) error {
	if change.Kind == event.Edited {
		return nil
	}
	_, err := s.toDate.Do(ctx, struct{}{}, change.Article)
	return err
}

// derivedTogether updates the windows even if no row differed, because a repeated event may be the retry of
// one that stopped between the two.
func derivedTogether[V comparable](s *Service, table verify.Table[event.ArticleRef, V]) *coalesce.Queue[struct{}, event.ArticleRef, struct{}] {
	return coalesce.WithoutResults(func(ctx context.Context, _ struct{}, refs []event.ArticleRef) error {
		return s.withWindows(ctx, batch.Distinct(refs), table.Derive)
	}).Paced()
}

// relistBoard gives a board's listings its new readers. Until it has, readers leave out what they may not see.
var relistBoard = jobs.Kind[relisting]{Name: "relist_board"}

type relisting struct {
	Board  ids.ID `json:"board"`
	Before ids.ID `json:"before,omitempty"`
}

func (s *Service) relistSome(ctx context.Context, work relisting) (*relisting, error) {
	refs, err := s.listArticles(ctx, call.ArticleRange{Board: work.Board, Before: work.Before, Limit: verify.PageSize})
	if len(refs) == 0 || err != nil {
		return nil, err
	}
	work.Before = refs[len(refs)-1].ID
	return &work, s.withWindows(ctx, refs, s.placements().Derive)
}
