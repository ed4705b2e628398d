package follow

import (
	"context"

	"madang/contract/event"
	"madang/ent/followdb"
	"madang/ent/followdb/follower"
	"madang/internal/store"
)

// updateFollowedSide also ends a follow that raced a block or the end of an account.
func (s *Service) updateFollowedSide(ctx context.Context, follow event.Follow) error {
	if err := s.copyFollow(ctx, follow); err != nil {
		return err
	}
	pair := userPair{follow.Follower, follow.Followed}
	switch closed, err := s.isEitherClosed(ctx, pair.follower, pair.followed); {
	case closed:
		return s.erasePairs(ctx, []userPair{pair})
	case err != nil || follow.Since == 0:
		return err
	}
	return s.endIfBlocked(ctx, pair, follow.Since)
}

// copyFollow copies a follow or an unfollow to the followed user's shard, unless a newer one is
// there. Their follower count changes only if the follow begins or ends.
func (s *Service) copyFollow(ctx context.Context, follow event.Follow) error {
	return store.Exec(ctx, s.db, func(tx *transaction) error {
		count, err := lockCount(ctx, tx, follow.Followed)
		if err != nil || count.Closed {
			return err
		}
		pair := follower.And(follower.UserID(follow.Followed), follower.FollowerID(follow.Follower))
		stored, err := tx.DB.Follower.Query().Where(pair).Only(ctx)
		switch {
		case followdb.IsNotFound(err):
			stored = &followdb.Follower{}
			err = tx.DB.Follower.Create().SetID(tx.NewID()).SetUserID(follow.Followed).SetFollowerID(follow.Follower).
				SetSince(follow.Since).SetVersion(follow.Version).Exec(ctx)
		case err != nil || stored.Version >= follow.Version:
			return err
		default:
			err = tx.DB.Follower.Update().Where(pair).SetSince(follow.Since).SetVersion(follow.Version).Exec(ctx)
		}
		if stored.Since == follow.Since || err != nil {
			return err
		}
		// Events can arrive out of order, so a second follow may come before the unfollow that preceded it.
		// The count then stays as it is, but the event is still needed: a timeline that was cached between
		// the two lacks this user.
		followers := count.Followers
		if follow.Since == 0 {
			followers--
		} else if stored.Since == 0 {
			followers++
		}
		tx.Emit(event.FollowersChanged.Event(follow.Followed, event.FollowerChange{Follow: follow, Followers: followers}))
		return count.Update().SetFollowers(followers).Exec(ctx)
	})
}
