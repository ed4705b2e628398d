package timeline

import (
	"context"
	"fmt"

	"entgo.io/ent/dialect"

	"madang/ent/timelinedb"
	"madang/ent/timelinedb/mergedauthor"
	"madang/internal/admin/archive"
	"madang/internal/ids"
	"madang/subgraphs/timeline/cassandra"
)

// Archive is this subgraph's part of an archive. Authors' lists and home timelines are derived, and not in it.
func Archive(settings Settings) archive.Part {
	return archive.Part{
		Records:    []archive.Record{&MergedAuthorRecord{}},
		Tables:     []string{mergedauthor.Table},
		References: map[string]archive.References{mergedauthor.Table: {mergedauthor.FieldID: "user"}},
		Export:     exportRecords,
		Import:     settings.importRecords,
	}
}

// MergedAuthorRecord marks, in an archive, an author whose articles are merged on read.
type MergedAuthorRecord struct {
	User ids.ID `json:"user"`
}

// RecordType implements archive.Record.
func (*MergedAuthorRecord) RecordType() string { return "mergedAuthor" }

// RowID implements archive.Record.
func (r *MergedAuthorRecord) RowID() ids.ID { return r.User }

func exportRecords(ctx context.Context, driver dialect.Driver, to *archive.Writer) error {
	db := timelinedb.Connect(driver)
	return archive.Each(func(after *timelinedb.MergedAuthor) ([]*timelinedb.MergedAuthor, error) {
		return db.MergedAuthor.Query().Where(mergedauthor.IDGT(after.ID), mergedauthor.IDLTE(to.LastID)).
			Order(mergedauthor.ByID()).Limit(archive.PageSize).All(ctx)
	}, func(row *timelinedb.MergedAuthor) error { return to.Write(&MergedAuthorRecord{User: row.ID}) })
}

func (s Settings) importRecords(ctx context.Context, into *archive.Target) (archive.Loader, error) {
	if into.Again && len(s.Cassandra.Hosts) > 0 {
		if err := cassandra.Clear(ctx, s.Cassandra, s.Keyspace, into.Log); err != nil {
			return archive.Loader{}, fmt.Errorf("cannot empty the timelines in Cassandra: %w", err)
		}
	}
	merged := into.Table(mergedauthor.Table)
	return archive.Loader{Load: func(record archive.Record) error {
		if r, ok := record.(*MergedAuthorRecord); ok {
			merged.Add(archive.Row{mergedauthor.FieldID: r.User})
		}
		return nil
	}}, nil
}
