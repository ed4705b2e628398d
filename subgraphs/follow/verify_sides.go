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

func (p userPair) reversed() userPair { return userPair{p.followed, p.follower} }

func pairOfFollowing(row *followdb.Following) userPair { return userPair{row.UserID, row.FollowedID} }

func pairOfFollower(row *followdb.Follower) userPair { return userPair{row.FollowerID, row.UserID} }

// side is a row of either side, as a walk found it.
type side struct {
	userPair
	row ids.ID
}

func (s side) position() ids.ID { return s.row }

// importedVersion is that of both sides of an imported follow, so the follower's next change outranks it.
const importedVersion = 1

// followsCheck finds the follows that did not reach the followed user's side.
func (s *Service) followsCheck() verify.Check[side] {
	check := s.sidesCheck("follow", true, func(ctx context.Context, last ids.ID) ([]side, error) {
		rows, err := s.db.Read.Following.Query().Where(following.IDGT(last)).Order(following.ByID()).Limit(verify.PageSize).All(ctx)
		return batch.Map(rows, func(row *followdb.Following) side { return side{pairOfFollowing(row), row.ID} }), err
	})
	check.Fill, check.FillsFirst = s.fillFollowedSides, true
	return check
}

// unfollowsCheck finds the unfollows that did not reach the followed user's side.
func (s *Service) unfollowsCheck() verify.Check[side] {
	return s.sidesCheck("unfollow", false, func(ctx context.Context, last ids.ID) ([]side, error) {
		rows, err := s.db.Read.Follower.Query().Where(follower.IDGT(last), follower.SinceNEQ(0)).Order(follower.ByID()).Limit(verify.PageSize).All(ctx)
		return batch.Map(rows, func(row *followdb.Follower) side { return side{pairOfFollower(row), row.ID} }), err
	})
}

func (s *Service) sidesCheck(what string, follows bool, list func(context.Context, ids.ID) ([]side, error)) verify.Check[side] {
	return verify.Check[side]{
		What: what, Stage: verify.Owned, Walk: verify.Keyset(side.position, list),
		Compare: func(ctx context.Context, page []side) ([]verify.Suspect[side], error) {
			return s.compareSides(ctx, page, follows)
		},
		Repair: func(ctx context.Context, page []side) error { return verify.Each(ctx, page, s.repairFollowedSide) },
	}
}

func (s *Service) fillFollowedSides(ctx context.Context, follows []side) error {
	table := s.db.Autocommit.Follower
	return table.CreateBulk(batch.Map(follows, func(f side) *followdb.FollowerCreate {
		return table.Create().SetID(f.row).SetUserID(f.followed).SetFollowerID(f.follower).SetSince(f.row).SetVersion(importedVersion)
	})...).OnConflictColumns(follower.FieldID).UpdateSince().Exec(ctx)
}

func (s *Service) compareSides(ctx context.Context, sides []side, follows bool) (suspects []verify.Suspect[side], err error) {
	pairs := batch.Map(sides, func(found side) userPair { return found.userPair })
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
			suspects = append(suspects, verify.Differs(sides[i], graph.UserID(p.followed)+" by "+graph.UserID(p.follower), found, describeFollow(since)))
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
func (s *Service) repairFollowedSide(ctx context.Context, p side) error {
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
