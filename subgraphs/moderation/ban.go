package moderation

import (
	"cmp"
	"context"
	"time"

	"madang/contract/call"
	"madang/contract/event"
	"madang/contract/viewer"
	"madang/internal/fault"
	"madang/internal/ids"
	"madang/internal/text"
)

// BanRequest is what staff say of a ban.
type BanRequest struct {
	Reason    *string
	Until     *time.Time
	HidePosts bool
}

// Ban adds a ban. With HidePosts it is a purge, which also hides all of the user's posts and likes.
func (s *Service) Ban(ctx context.Context, by viewer.Viewer, user ids.ID, request BanRequest) (*Action, error) {
	reason, badReason := text.Optional("reason", request.Reason, event.MaxReason)
	if err := cmp.Or(by.MustSignIn(), badReason); err != nil {
		return nil, err
	}
	if request.Until != nil && !request.Until.After(s.now()) {
		return nil, fault.BadInput(fault.NotFuture, "until", "must be in the future")
	}
	if err := s.mayBan(ctx, by, user); err != nil {
		return nil, err
	}
	return s.take(ctx, Action{Kind: string(event.Ban), ActorID: by.User, UserID: user, Reason: reason, Until: request.Until, HidesPosts: request.HidePosts})
}

func (s *Service) mayBan(ctx context.Context, by viewer.Viewer, user ids.ID) error {
	found, err := call.LoadUsers.Do(ctx, s.peers, []ids.ID{user})
	if err != nil || found[0] == nil {
		return cmp.Or(err, call.ErrNoUser)
	}
	return cmp.Or(by.MayModerate(), by.MayBan(found[0].Role))
}

// setBan starts or undoes an action's ban. It returns the ID from which on the user could write again.
func (s *Service) setBan(ctx context.Context, action *Action) (end ids.ID, err error) {
	return call.SetBan.Do(ctx, s.peers, call.BanOrder{
		Mark: markOf(action), Actor: actorOf(action), User: action.UserID, Reason: action.Reason, Until: action.Until, HidesProfile: action.HidesPosts,
	})
}
