package follow

import (
	"context"
	"errors"

	"entgo.io/ent/dialect"

	"madang/ent/followdb"
	"madang/ent/followdb/following"
	"madang/internal/admin/archive"
	"madang/internal/ids"
)

// Archive is this subgraph's part of an archive. It holds only the follower's side of each follow, which is
// the source of truth.
var Archive = archive.Part{
	Records: []archive.Record{&Record{}},
	Tables:  []string{following.Table},
	Export:  exportRecords,
	Import:  importRecords,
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

func exportRecords(ctx context.Context, driver dialect.Driver, to *archive.Writer) error {
	db := followdb.Connect(driver)
	return archive.Each(func(after *followdb.Following) ([]*followdb.Following, error) {
		return db.Following.Query().Where(following.IDGT(after.ID), following.IDLTE(to.LastID)).Order(following.ByID()).Limit(archive.PageSize).All(ctx)
	}, func(row *followdb.Following) error {
		return to.Write(&Record{ID: row.ID, Follower: row.UserID, Followed: row.FollowedID})
	})
}

func importRecords(_ context.Context, into *archive.Target) (archive.Loader, error) {
	followings := into.Table(following.Table)
	return archive.Loader{Load: func(record archive.Record) error {
		r, ok := record.(*Record)
		if !ok {
			return nil
		}
		if r.Follower == r.Followed {
			return errors.New("users cannot follow themselves")
		}
		followings.Add(archive.Row{following.FieldID: r.ID, following.FieldUserID: r.Follower, following.FieldFollowedID: r.Followed})
		return nil
	}}, nil
}
