package follow

import (
	"cmp"
	"context"

	"madang/contract/call"
	"madang/contract/event"
	"madang/contract/viewer"
	"madang/ent/followdb"
	"madang/ent/followdb/predicate"
	"madang/internal/fault"
	"madang/internal/ids"
	"madang/internal/store"
)

const maxFollowing = 10_000

var errBlocked = fault.New(fault.Blocked, "one of you has blocked the other")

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
	pair := userPair{by.User, user}
	if follows {
		if blocked, err := s.isBlocked(ctx, pair); blocked || err != nil {
			return cmp.Or(err, errBlocked)
		}
	}
	return store.Exec(ctx, s.db, func(tx *transaction) error {
		count, err := lockOpenCount(ctx, tx, by.User)
		if err != nil {
			return err
		}
		if follows {
			return beginFollow(ctx, tx, count, pair)
		}
		return endFollow(ctx, tx, count, pair)
	})
}

// beginFollow takes the follower's locked counts.
func beginFollow(ctx context.Context, tx *transaction, count *followdb.FollowCount, pair userPair) error {
	if already, err := tx.DB.Following.Query().Where(pair.followerSide()).Exist(ctx); already || err != nil {
		return err
	}
	if count.Following >= maxFollowing {
		return fault.BeyondLimit(fault.TooMany, "userId", maxFollowing, "would be one too many: you may follow %d users at most")
	}
	since := tx.NewID()
	if err := tx.DB.Following.Create().SetID(since).SetUserID(pair.follower).SetFollowedID(pair.followed).Exec(ctx); err != nil {
		return err
	}
	return saveChange(ctx, tx, count, event.Follow{Follower: pair.follower, Followed: pair.followed, Since: since}, +1)
}

// endFollow takes the follower's locked counts. It does nothing unless there is such a follow.
func endFollow(ctx context.Context, tx *transaction, count *followdb.FollowCount, pair userPair, only ...predicate.Following) error {
	if ended, err := tx.DB.Following.Delete().Where(pair.followerSide()).Where(only...).Exec(ctx); ended == 0 || err != nil {
		return err
	}
	return saveChange(ctx, tx, count, event.Follow{Follower: pair.follower, Followed: pair.followed}, -1)
}

func saveChange(ctx context.Context, tx *transaction, count *followdb.FollowCount, change event.Follow, gain int) error {
	change.Version = count.Version + 1
	tx.Emit(event.FollowChanged.Event(change.Follower, change))
	return count.Update().AddFollowing(gain).SetVersion(change.Version).Exec(ctx)
}

func (s *Service) requireUser(ctx context.Context, user ids.ID) error {
	exists, err := call.UserExists.Do(ctx, s.peers, user)
	if err == nil && !exists {
		return call.ErrNoUser
	}
	return err
}
