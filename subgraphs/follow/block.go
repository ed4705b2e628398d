package follow

import (
	"cmp"
	"context"

	"madang/contract/call"
	"madang/contract/event"
	"madang/contract/viewer"
	"madang/ent/followdb"
	"madang/ent/followdb/block"
	"madang/ent/followdb/following"
	"madang/internal/fault"
	"madang/internal/ids"
	"madang/internal/store"
)

const maxBlocks = 1000

// Block makes the viewer block a user, and ends their follows of each other. A repeat changes nothing.
func (s *Service) Block(ctx context.Context, by viewer.Viewer, user ids.ID) error {
	if err := by.MustSignIn(); err != nil {
		return err
	}
	if user == by.User {
		return fault.BadInput(fault.Yourself, "userId", "is you, and you cannot block yourself")
	}
	if err := cmp.Or(s.requireUser(ctx, user), by.MayWrite()); err != nil {
		return err
	}
	change := event.BlockChange{Blocker: by.User, Blocked: user}
	if err := store.Exec(ctx, s.db, func(tx *transaction) error { return beginBlock(ctx, tx, change) }); err != nil {
		return err
	}
	// The other user's follow is on their shard. The event would end it too, but only after this has returned.
	return s.applyBlock(ctx, change)
}

func beginBlock(ctx context.Context, tx *transaction, change event.BlockChange) error {
	count, err := lockOpenCount(ctx, tx, change.Blocker)
	if err != nil {
		return err
	}
	own := tx.DB.Block.Query().Where(block.UserID(change.Blocker))
	if already, err := own.Clone().Where(block.BlockedID(change.Blocked)).Exist(ctx); already || err != nil {
		return err
	}
	if blocks, err := own.Count(ctx); blocks >= maxBlocks || err != nil {
		return cmp.Or(err, fault.BeyondLimit(fault.TooMany, "userId", maxBlocks, "would be one too many: you may block %d users at most"))
	}
	if err := tx.DB.Block.Create().SetID(tx.NewID()).SetUserID(change.Blocker).SetBlockedID(change.Blocked).Exec(ctx); err != nil {
		return err
	}
	tx.Emit(event.BlockChanged.Event(change.Blocker, change))
	return endFollow(ctx, tx, count, userPair{change.Blocker, change.Blocked})
}

// Unblock ends the viewer's block of a user, if there is one.
func (s *Service) Unblock(ctx context.Context, by viewer.Viewer, user ids.ID) error {
	if err := by.MustSignIn(); err != nil {
		return err
	}
	if err := cmp.Or(s.requireUser(ctx, user), by.MayWrite()); err != nil {
		return err
	}
	return store.Exec(ctx, s.db, func(tx *transaction) error {
		ended, err := tx.DB.Block.Delete().Where(block.UserID(by.User), block.BlockedID(user)).Exec(ctx)
		if ended > 0 {
			tx.Emit(event.BlockChanged.Event(by.User, event.BlockChange{Blocker: by.User, Blocked: user}))
		}
		return err
	})
}

// applyBlock ends the two users' follows of each other if they are now blocked, whatever the event was about.
func (s *Service) applyBlock(ctx context.Context, change event.BlockChange) error {
	closed, err := s.isEitherClosed(ctx, change.Blocker, change.Blocked)
	if closed {
		_, err = s.db.Autocommit.Block.Delete().Where(block.UserID(change.Blocker), block.BlockedID(change.Blocked)).Exec(ctx)
	}
	if closed || err != nil {
		return err
	}
	pair := userPair{change.Blocker, change.Blocked}
	follows, err := s.db.Read.Following.Query().Where(following.Or(pair.followerSide(), pair.reversed().followerSide())).All(ctx)
	for i := 0; i < len(follows) && err == nil; i++ {
		err = s.endIfBlocked(ctx, pairOfFollowing(follows[i]), follows[i].ID)
	}
	return err
}

// endIfBlocked ends only the follow that began at since. A later one may have come after an unblock.
func (s *Service) endIfBlocked(ctx context.Context, pair userPair, since ids.ID) error {
	if blocked, err := s.isBlocked(ctx, pair); !blocked || err != nil {
		return err
	}
	return store.Exec(ctx, s.db, func(tx *transaction) error {
		count, err := lockCount(ctx, tx, pair.follower)
		if err != nil {
			return err
		}
		return endFollow(ctx, tx, count, pair, following.ID(since))
	})
}

// isBlocked reports whether either of the two blocks the other.
func (s *Service) isBlocked(ctx context.Context, pair userPair) (bool, error) {
	found, err := s.findBlocks(ctx, []call.Block{{Blocker: pair.follower, Blocked: pair.followed}, {Blocker: pair.followed, Blocked: pair.follower}})
	return len(found) > 0, err
}

func blockOf(row *followdb.Block) call.Block {
	return call.Block{Blocker: row.UserID, Blocked: row.BlockedID, Since: row.ID}
}
