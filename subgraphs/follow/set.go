package follow

import (
	"cmp"
	"context"

	"madang/contract/call"
	"madang/contract/event"
	"madang/contract/viewer"
	"madang/ent/followdb/following"
	"madang/internal/fault"
	"madang/internal/ids"
	"madang/internal/store"
)

const maxFollowing = 10_000

// Set makes the viewer follow a user or not. A repeat changes nothing.
func (s *Service) Set(ctx context.Context, by viewer.Viewer, user ids.ID, follows bool) error {
	if err := by.MustSignIn(); err != nil {
		return err
	}
	if follows && user == by.User {
		return fault.BadInput(fault.Yourself, "userId", "is you, and you cannot follow yourself")
	}
	if err := cmp.Or(s.requireUser(ctx, user), by.MayWrite()); err != nil {
		return err
	}
	return store.Exec(ctx, s.db, func(tx *transaction) error {
		count, err := lockCount(ctx, tx, by.User)
		if err != nil {
			return err
		}
		pair := following.And(following.UserID(by.User), following.FollowedID(user))
		if already, err := tx.DB.Following.Query().Where(pair).Exist(ctx); already == follows || err != nil {
			return err
		}
		change, delta := event.Follow{Follower: by.User, Followed: user, Version: count.Version + 1}, -1
		switch {
		case !follows:
			_, err = tx.DB.Following.Delete().Where(pair).Exec(ctx)
		case count.Following >= maxFollowing:
			err = fault.BeyondLimit(fault.TooMany, "userId", maxFollowing, "would be one too many: you may follow %d users at most")
		default:
			change.Since, delta = tx.NewID(), +1
			err = tx.DB.Following.Create().SetID(change.Since).SetUserID(by.User).SetFollowedID(user).Exec(ctx)
		}
		if err != nil {
			return err
		}
		tx.Emit(event.FollowChanged.Event(by.User, change))
		return count.Update().AddFollowing(delta).SetVersion(change.Version).Exec(ctx)
	})
}

func (s *Service) requireUser(ctx context.Context, user ids.ID) error {
	exists, err := call.UserExists.Do(ctx, s.peers, user)
	if err == nil && !exists {
		return call.ErrNoUser
	}
	return err
}
