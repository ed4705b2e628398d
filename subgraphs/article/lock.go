package article

import (
	"cmp"
	"context"

	"madang/contract/call"
	"madang/contract/event"
	"madang/contract/viewer"
	"madang/ent/articledb"
)

// SetLocked closes an article's thread to all but staff, or opens it again.
func (s *Service) SetLocked(ctx context.Context, by viewer.Viewer, ref event.ArticleRef, locked bool) (*Saved, error) {
	state, err := s.requireForStaff(ctx, by, ref)
	if err != nil {
		return nil, err
	}
	logged := event.StaffAction{Kind: event.Unlock}
	if locked {
		logged.Kind = event.Lock
	}
	change, err := s.alterOne(ctx, by, ref, logged, func(row *articledb.Article) { row.Locked = locked })
	if err != nil {
		return nil, err
	}
	return savedOf(change, state.Pinned)
}

func (s *Service) requireForStaff(ctx context.Context, by viewer.Viewer, ref event.ArticleRef) (*call.ArticleState, error) {
	if err := by.MustSignIn(); err != nil {
		return nil, err
	}
	state, err := call.RequireArticle(ctx, s.checkArticle, by, ref)
	return state, cmp.Or(err, by.MayModerate())
}
