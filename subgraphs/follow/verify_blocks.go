package follow

import (
	"context"

	"madang/contract/event"
	"madang/contract/walk"
	"madang/ent/followdb"
	"madang/ent/followdb/block"
	"madang/ent/followdb/following"
	"madang/graph"
	"madang/internal/admin/verify"
	"madang/internal/batch"
	"madang/internal/ids"
	"madang/internal/store"
)

// blocksCheck finds the follows that have outlasted a block. An archive has one if it was exported between the two.
func (s *Service) blocksCheck() verify.Check[event.BlockChange] {
	rows := verify.Keyset(func(row *followdb.Block) ids.ID { return row.ID }, func(ctx context.Context, last ids.ID) ([]*followdb.Block, error) {
		return s.db.Read.Block.Query().Where(block.IDGT(last)).Order(block.ByID()).Limit(verify.PageSize).All(ctx)
	})
	return verify.Check[event.BlockChange]{
		What: "block", Stage: verify.Owned, FinishesImport: true, Compare: s.compareBlocks,
		Walk: verify.Keys(rows, func(row *followdb.Block) event.BlockChange {
			return event.BlockChange{Blocker: row.UserID, Blocked: row.BlockedID}
		}),
		Repair: func(ctx context.Context, blocks []event.BlockChange) error {
			return verify.Each(ctx, blocks, s.applyBlock)
		},
	}
}

func (s *Service) compareBlocks(ctx context.Context, blocks []event.BlockChange) (suspects []verify.Suspect[event.BlockChange], err error) {
	pairs := batch.Map(blocks, func(b event.BlockChange) userPair { return userPair{b.Blocker, b.Blocked} })
	follows := map[userPair]bool{}
	for _, oneWay := range [][]userPair{pairs, batch.Map(pairs, userPair.reversed)} {
		rows, err := s.db.Read.Following.Query().Where(following.Or(batch.Map(oneWay, userPair.followerSide)...)).All(ctx)
		if err != nil {
			return nil, err
		}
		for _, row := range rows {
			follows[pairOfFollowing(row)] = true
		}
	}
	for i, pair := range pairs {
		if !follows[pair] && !follows[pair.reversed()] {
			continue
		}
		// The follow may have come after an unblock.
		if blocked, err := s.isBlocked(ctx, pair); err != nil {
			return nil, err
		} else if blocked {
			suspects = append(suspects, verify.Differs(blocks[i], graph.UserID(pair.followed)+" by "+graph.UserID(pair.follower), "a follow", "none"))
		}
	}
	return suspects, nil
}

func (s *Service) erasuresCheck() verify.Check[ids.ID] {
	return walk.Erasure{
		What: "follows and blocks of a deleted account", ID: graph.UserID, Chunk: s.eraseSome,
		IsLeft: func(ctx context.Context, user ids.ID) (bool, error) {
			left, err := s.findLeft(ctx, user)
			return len(left.pairs)+len(left.blocks) > 0, err
		},
		Close: func(ctx context.Context, user ids.ID) error {
			return store.Exec(ctx, s.db, func(tx *transaction) error { return closeCount(ctx, tx, user) })
		},
	}.Check(s.peers)
}
