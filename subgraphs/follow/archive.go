package follow

import (
	"context"
	"errors"

	"entgo.io/ent/dialect"

	"madang/ent/followdb"
	"madang/ent/followdb/block"
	"madang/ent/followdb/following"
	"madang/internal/admin/archive"
	"madang/internal/ids"
)

// Archive is this subgraph's part of an archive. It holds only the follower's side of each follow, which is
// the source of truth.
var Archive = archive.Part{
	Records: []archive.Record{&Record{}, &BlockRecord{}},
	Tables:  []string{following.Table, block.Table},
	References: map[string]archive.References{
		following.Table: {following.FieldUserID: "user", following.FieldFollowedID: "user"},
		block.Table:     {block.FieldUserID: "user", block.FieldBlockedID: "user"},
	},
	Export: exportRecords,
	Import: importRecords,
}

// Record is a follow in an archive. Its ID says when the follow began.
type Record struct {
	ID       ids.ID `json:"id"`
	Follower ids.ID `json:"follower"`
	Followed ids.ID `json:"followed"`
}

// RecordType implements archive.Record.
func (*Record) RecordType() string { return "follow" }

// RowID implements archive.Record.
func (r *Record) RowID() ids.ID { return r.ID }

// BlockRecord is a block in an archive. Its ID says when the block began.
type BlockRecord struct {
	ID      ids.ID `json:"id"`
	Blocker ids.ID `json:"blocker"`
	Blocked ids.ID `json:"blocked"`
}

// RecordType implements archive.Record.
func (*BlockRecord) RecordType() string { return "block" }

// RowID implements archive.Record.
func (r *BlockRecord) RowID() ids.ID { return r.ID }

func exportRecords(ctx context.Context, driver dialect.Driver, to *archive.Writer) error {
	db := followdb.Connect(driver)
	err := archive.Each(func(after *followdb.Following) ([]*followdb.Following, error) {
		return db.Following.Query().Where(following.IDGT(after.ID), following.IDLTE(to.LastID)).Order(following.ByID()).Limit(archive.PageSize).All(ctx)
	}, func(row *followdb.Following) error {
		return to.Write(&Record{ID: row.ID, Follower: row.UserID, Followed: row.FollowedID})
	})
	if err != nil {
		return err
	}
	return archive.Each(func(after *followdb.Block) ([]*followdb.Block, error) {
		return db.Block.Query().Where(block.IDGT(after.ID), block.IDLTE(to.LastID)).Order(block.ByID()).Limit(archive.PageSize).All(ctx)
	}, func(row *followdb.Block) error {
		return to.Write(&BlockRecord{ID: row.ID, Blocker: row.UserID, Blocked: row.BlockedID})
	})
}

func importRecords(_ context.Context, into *archive.Target) (archive.Loader, error) {
	followings, blocks := into.Table(following.Table), into.Table(block.Table)
	return archive.Loader{Load: func(record archive.Record) error {
		switch r := record.(type) {
		case *Record:
			if r.Follower == r.Followed {
				return errors.New("users cannot follow themselves")
			}
			followings.Add(archive.Row{following.FieldID: r.ID, following.FieldUserID: r.Follower, following.FieldFollowedID: r.Followed})
		case *BlockRecord:
			if r.Blocker == r.Blocked {
				return errors.New("users cannot block themselves")
			}
			blocks.Add(archive.Row{block.FieldID: r.ID, block.FieldUserID: r.Blocker, block.FieldBlockedID: r.Blocked})
		}
		return nil
	}}, nil
}
