package view

import (
	"context"

	"entgo.io/ent/dialect"

	"madang/ent/viewdb"
	"madang/ent/viewdb/viewcount"
	"madang/internal/admin/archive"
	"madang/internal/ids"
)

// Archive is this subgraph's part of an archive.
var Archive = archive.Part{
	Records:    []archive.Record{&Record{}},
	Tables:     []string{viewcount.Table},
	References: map[string]archive.References{viewcount.Table: {viewcount.FieldID: "article"}},
	Export:     exportRecords,
	Import:     importRecords,
}

// Record is an article's view count in an archive, as it was last written back.
type Record struct {
	Article ids.ID `json:"article"`
	Board   ids.ID `json:"board"`
	Count   int    `json:"count"`
}

// RecordType implements archive.Record.
func (*Record) RecordType() string { return "views" }

// RowID implements archive.Record.
func (r *Record) RowID() ids.ID { return r.Article }

func exportRecords(ctx context.Context, driver dialect.Driver, to *archive.Writer) error {
	db := viewdb.Connect(driver)
	return archive.Each(func(after *viewdb.ViewCount) ([]*viewdb.ViewCount, error) {
		return db.ViewCount.Query().Where(viewcount.IDGT(after.ID), viewcount.IDLTE(to.LastID), viewcount.ViewsGT(0)).
			Order(viewcount.ByID()).Limit(archive.PageSize).All(ctx)
	}, func(row *viewdb.ViewCount) error {
		return to.Write(&Record{Article: row.ID, Board: row.BoardID, Count: row.Views})
	})
}

func importRecords(_ context.Context, into *archive.Target) (archive.Loader, error) {
	counts := into.Table(viewcount.Table)
	return archive.Loader{Load: func(record archive.Record) error {
		if r, ok := record.(*Record); ok {
			if err := archive.AtLeast("count", r.Count, 1); err != nil {
				return err
			}
			counts.Add(archive.Row{viewcount.FieldID: r.Article, viewcount.FieldBoardID: r.Board, viewcount.FieldViews: r.Count})
		}
		return nil
	}}, nil
}
