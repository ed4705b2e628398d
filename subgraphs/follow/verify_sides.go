package follow

import (
	"context"
	"fmt"

	"madang/contract/event"
	"madang/ent/followdb"
	"madang/ent/followdb/followcount"
	"madang/ent/followdb/follower"
	"madang/ent/followdb/following"
	"madang/ent/followdb/predicate"
	"madang/graph"
	"madang/internal/admin/verify"
	"madang/internal/batch"
	"madang/internal/ids"
	"madang/internal/store"
)

// userPair is two users, of whom the first may follow the second.
type userPair struct{ follower, followed ids.ID }

func (p userPair) followerSide() predicate.Following {
	return following.And(following.UserID(p.follower), following.FollowedID(p.followed))
}

func (p userPair) followedSide() predicate.Follower {
	return follower.And(follower.UserID(p.followed), follower.FollowerID(p.follower))
}

func pairOfFollowing(row *followdb.Following) userPair { return userPair{row.UserID, row.FollowedID} }

func pairOfFollower(row *followdb.Follower) userPair { return userPair{row.FollowerID, row.UserID} }

// followsCheck finds the follows that did not reach the followed user's side.
func (s *Service) followsCheck() verify.Check[userPair] {
	rows := verify.Keyset(func(row *followdb.Following) ids.ID { return row.ID }, func(ctx context.Context, last ids.ID) ([]*followdb.Following, error) {
		return s.db.Read.Following.Query().Where(following.IDGT(last)).Order(following.ByID()).Limit(verify.PageSize).All(ctx)
	})
	return s.sidesCheck("follow", verify.Keys(rows, pairOfFollowing), true)
}

// unfollowsCheck finds the unfollows that did not reach the followed user's side.
func (s *Service) unfollowsCheck() verify.Check[userPair] {
	rows := verify.Keyset(func(row *followdb.Follower) ids.ID { return row.ID }, func(ctx context.Context, last ids.ID) ([]*followdb.Follower, error) {
		return s.db.Read.Follower.Query().Where(follower.IDGT(last), follower.SinceNEQ(0)).Order(follower.ByID()).Limit(verify.PageSize).All(ctx)
	})
	return s.sidesCheck("unfollow", verify.Keys(rows, pairOfFollower), false)
}

func (s *Service) sidesCheck(what string, pairs verify.Walk[userPair], follows bool) verify.Check[userPair] {
	return verify.Check[userPair]{
		What: what, Stage: verify.Owned, Walk: pairs,
		Compare: func(ctx context.Context, page []userPair) ([]verify.Suspect[userPair], error) {
			return s.compareSides(ctx, page, follows)
		},
		Repair: func(ctx context.Context, page []userPair) error { return verify.Each(ctx, page, s.repairFollowedSide) },
	}
}

func (s *Service) compareSides(ctx context.Context, pairs []userPair, follows bool) (suspects []verify.Suspect[userPair], err error) {
	followerRows, err := s.db.Read.Following.Query().Where(following.Or(batch.Map(pairs, userPair.followerSide)...)).All(ctx)
	if err != nil {
		return nil, err
	}
	followedRows, err := s.db.Read.Follower.Query().Where(follower.Or(batch.Map(pairs, userPair.followedSide)...)).All(ctx)
	if err != nil {
		return nil, err
	}
	began := batch.OrZero(batch.Align(pairs, followerRows, func(row *followdb.Following) (userPair, ids.ID) { return pairOfFollowing(row), row.ID }))
	copies := batch.OrZero(batch.Align(pairs, followedRows, func(row *followdb.Follower) (userPair, followdb.Follower) { return pairOfFollower(row), *row }))
	for i, p := range pairs {
		if since := *began[i]; copies[i].Since != since && (since != 0) == follows {
			found := fmt.Sprintf("%s (version %d)", describeFollow(copies[i].Since), copies[i].Version)
			suspects = append(suspects, verify.Differs(p, graph.UserID(p.followed)+" by "+graph.UserID(p.follower), found, describeFollow(since)))
		}
	}
	return suspects, nil
}

func describeFollow(since ids.ID) string {
	if since == 0 {
		return "no follower"
	}
	return "a follower since " + since.Time().Format("2006-01-02T15:04:05.000Z")
}

// repairFollowedSide copies the follower's side again, under a new version. That version is above the stored
// copy's and any late event's, and below that of whatever the follower does next.
func (s *Service) repairFollowedSide(ctx context.Context, p userPair) error {
	stored, err := s.db.Read.Follower.Query().Where(p.followedSide()).Only(ctx)
	if followdb.IsNotFound(err) {
		stored = &followdb.Follower{}
	} else if err != nil {
		return err
	}
	follow, err := store.Write(ctx, s.db, func(tx *transaction) (event.Follow, error) {
		count, err := lockCount(ctx, tx, p.follower)
		if err != nil {
			return event.Follow{}, err
		}
		since, err := tx.DB.Following.Query().Where(p.followerSide()).OnlyID(ctx)
		if followdb.MaskNotFound(err) != nil {
			return event.Follow{}, err
		}
		follow := event.Follow{Follower: p.follower, Followed: p.followed, Since: since, Version: max(count.Version, stored.Version) + 1}
		return follow, tx.DB.FollowCount.Update().Where(followcount.ID(p.follower)).SetVersion(follow.Version).Exec(ctx)
	})
	if err != nil {
		return err
	}
	return s.updateFollowedSide(ctx, follow)
}
