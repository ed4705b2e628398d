package article

import (
	"cmp"
	"context"
	"errors"
	"slices"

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
	return s.toPlace(ctx, article.ArticleRef)
}

func (s *Service) followThread(ctx context.Context, change event.ThreadChange) error {
	if change.Kind == event.Edited || change.Kind == event.Disowned {
		return nil
	}
	return s.toDate(ctx, change.Article)
}

// derivedTogether updates the windows even if no row differed, because a repeated event may be the retry of
// one that stopped between the two.
func derivedTogether[V comparable](s *Service, table verify.Table[event.ArticleRef, V]) func(context.Context, event.ArticleRef) error {
	queue := coalesce.New(func(ctx context.Context, _ struct{}, refs []event.ArticleRef) ([]error, error) {
		err := s.withWindows(ctx, batch.Distinct(refs), table.Derive)
		if errors.Is(err, verify.ErrUnsettled) {
			// These events must come again. But no shard is down, and deriving each alone would only add to the race.
			return slices.Repeat([]error{err}, len(refs)), nil
		}
		return make([]error, len(refs)), err
	}).Paced()
	return func(ctx context.Context, ref event.ArticleRef) error {
		unsettled, err := queue.DoOrAlone(ctx, struct{}{}, ref)
		return cmp.Or(err, unsettled)
	}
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
