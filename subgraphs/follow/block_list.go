package follow

import (
	"context"
	"slices"

	"entgo.io/ent/dialect/sql"

	"madang/contract/call"
	"madang/contract/viewer"
	"madang/ent/followdb"
	"madang/ent/followdb/block"
	"madang/ent/followdb/predicate"
	"madang/graph"
	"madang/internal/batch"
	"madang/internal/ids"
)

// blocksPerQuery keeps a condition within the depth that SQLite allows.
const blocksPerQuery = 500

// BlockList describes the cursors of a user's blocks. A cursor holds when a block began.
var BlockList = graph.ListByID("blocks")

// Blocks reads those whom a user blocks, from a cursor on.
func (s *Service) Blocks(ctx context.Context, user ids.ID, slice graph.Slice) ([]Link, error) {
	rows, err := s.blocksBy(user).Where(block.IDLT(slice.Before())).Limit(slice.Limit()).All(ctx)
	return batch.Map(rows, func(row *followdb.Block) Link { return Link{User: row.BlockedID, Since: row.ID} }), err
}

// Blocked says of each user whether the viewer blocks them.
func (s *Service) Blocked(ctx context.Context, by viewer.Viewer, users []ids.ID) ([]bool, error) {
	if by.IsGuest() {
		return make([]bool, len(users)), nil
	}
	return s.checkBlocks(ctx, batch.Map(users, func(user ids.ID) call.Block { return call.Block{Blocker: by.User, Blocked: user} }))
}

func (s *Service) listBlocks(ctx context.Context, user ids.ID) ([]call.Block, error) {
	rows, err := s.blocksBy(user).All(ctx)
	return batch.Map(rows, blockOf), err
}

func (s *Service) blocksBy(user ids.ID) *followdb.BlockQuery {
	return s.db.Read.Block.Query().Where(block.UserID(user)).Order(block.ByID(sql.OrderDesc()))
}

func (s *Service) checkBlocks(ctx context.Context, asked []call.Block) ([]bool, error) {
	rows, err := s.findBlocks(ctx, asked)
	found := make(map[[2]ids.ID]bool, len(rows))
	for _, row := range rows {
		found[[2]ids.ID{row.UserID, row.BlockedID}] = true
	}
	return batch.Map(asked, func(b call.Block) bool { return found[[2]ids.ID{b.Blocker, b.Blocked}] }), err
}

func (s *Service) findBlocks(ctx context.Context, asked []call.Block) (found []*followdb.Block, err error) {
	for some := range slices.Chunk(asked, blocksPerQuery) {
		conditions := batch.Map(batch.Group(some, func(b call.Block) ids.ID { return b.Blocker }), func(own []call.Block) predicate.Block {
			return block.And(block.UserID(own[0].Blocker), block.BlockedIDIn(batch.Map(own, func(b call.Block) ids.ID { return b.Blocked })...))
		})
		rows, err := s.db.Read.Block.Query().Where(block.Or(conditions...)).All(ctx)
		if err != nil {
			return nil, err
		}
		found = append(found, rows...)
	}
	return found, nil
}
