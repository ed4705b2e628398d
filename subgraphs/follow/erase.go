package follow

import (
	"context"

	"madang/contract/event"
	"madang/ent/followdb"
	"madang/ent/followdb/block"
	"madang/ent/followdb/followcount"
	"madang/ent/followdb/follower"
	"madang/ent/followdb/following"
	"madang/ent/followdb/predicate"
	"madang/internal/batch"
	"madang/internal/events/jobs"
	"madang/internal/ids"
	"madang/internal/store"
)

// erasure deletes the follows and blocks of a user whose account has ended, in both directions. It keeps no
// tombstones of follows: the user's closed counts outrank every late event.
var erasure = jobs.Kind[ids.ID]{Name: "erase_follows"}

// On shards each pair takes a transaction of its own, and all must end within a handler's time.
const pairsPerChunk, blocksPerChunk = 20, 1000

func (s *Service) startErasing(ctx context.Context, deleted event.Deletion) error {
	return store.Exec(ctx, s.db, func(tx *transaction) error {
		tx.Emit(erasure.Start(deleted.User, deleted.User))
		return closeCount(ctx, tx, deleted.User)
	})
}

func closeCount(ctx context.Context, tx *transaction, user ids.ID) error {
	count, err := lockCount(ctx, tx, user)
	if err != nil {
		return err
	}
	return count.Update().SetClosed(true).Exec(ctx)
}

func (s *Service) isEitherClosed(ctx context.Context, one, other ids.ID) (bool, error) {
	return s.db.Read.FollowCount.Query().Where(followcount.IDIn(one, other), followcount.Closed(true)).Exist(ctx)
}

// eraseSome is the job's work.
func (s *Service) eraseSome(ctx context.Context, user ids.ID) (next *ids.ID, err error) {
	left, err := s.findLeft(ctx, user)
	switch {
	case err != nil:
		return nil, err
	case len(left.pairs) > 0:
		return &user, s.erasePairs(ctx, left.pairs)
	case len(left.blocks) > 0:
		_, err := s.db.Autocommit.Block.Delete().Where(block.IDIn(left.blocks...)).Exec(ctx)
		return &user, err
	}
	return nil, nil
}

// leftovers is a chunk of what there is of a user.
type leftovers struct {
	pairs  []userPair
	blocks []ids.ID
}

// findLeft misses a follow of the user that has not reached their side. Its event erases it.
func (s *Service) findLeft(ctx context.Context, user ids.ID) (leftovers, error) {
	own, err := s.db.Read.Following.Query().Where(following.UserID(user)).Limit(pairsPerChunk).All(ctx)
	if len(own) > 0 || err != nil {
		return leftovers{pairs: batch.Map(own, pairOfFollowing)}, err
	}
	for _, side := range []predicate.Follower{follower.UserID(user), follower.FollowerID(user)} {
		if copies, err := s.db.Read.Follower.Query().Where(side).Limit(pairsPerChunk).All(ctx); len(copies) > 0 || err != nil {
			return leftovers{pairs: batch.Map(copies, pairOfFollower)}, err
		}
	}
	for _, side := range []predicate.Block{block.UserID(user), block.BlockedID(user)} {
		if blocks, err := s.db.Read.Block.Query().Where(side).Limit(blocksPerChunk).IDs(ctx); len(blocks) > 0 || err != nil {
			return leftovers{blocks: blocks}, err
		}
	}
	return leftovers{}, nil
}

// erasePairs takes the follower's side first, because findLeft can find the other side from either user.
func (s *Service) erasePairs(ctx context.Context, pairs []userPair) error {
	if err := s.eraseSides(ctx, pairs, func(p userPair) ids.ID { return p.follower }, eraseFollowerSide); err != nil {
		return err
	}
	return s.eraseSides(ctx, pairs, func(p userPair) ids.ID { return p.followed }, eraseFollowedSide)
}

func (s *Service) eraseSides(
	ctx context.Context, pairs []userPair, owner func(userPair) ids.ID, erase func(context.Context, *transaction, *followdb.FollowCount, userPair) error,
) error {
	return store.ExecEach(ctx, s.db, pairs, owner, func(tx *transaction, pairs []userPair) error {
		for _, pair := range pairs {
			count, err := lockCount(ctx, tx, owner(pair))
			if err != nil {
				return err
			}
			if err := erase(ctx, tx, count, pair); err != nil {
				return err
			}
		}
		return nil
	})
}

func eraseFollowerSide(ctx context.Context, tx *transaction, count *followdb.FollowCount, pair userPair) error {
	if erased, err := tx.DB.Following.Delete().Where(pair.followerSide()).Exec(ctx); erased == 0 || err != nil {
		return err
	}
	return count.Update().AddFollowing(-1).Exec(ctx)
}

func eraseFollowedSide(ctx context.Context, tx *transaction, count *followdb.FollowCount, pair userPair) error {
	stored, err := tx.DB.Follower.Query().Where(pair.followedSide()).Only(ctx)
	if err != nil {
		return followdb.MaskNotFound(err)
	}
	if _, err := tx.DB.Follower.Delete().Where(pair.followedSide()).Exec(ctx); stored.Since == 0 || err != nil {
		return err
	}
	ended := event.Follow{Follower: pair.follower, Followed: pair.followed, Version: stored.Version + 1}
	tx.Emit(event.FollowersChanged.Event(pair.followed, event.FollowerChange{Follow: ended, Followers: count.Followers - 1}))
	return count.Update().AddFollowers(-1).Exec(ctx)
}
