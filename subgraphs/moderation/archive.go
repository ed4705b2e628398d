package moderation

import (
	"context"

	"entgo.io/ent/dialect"

	"madang/ent/moderationdb"
	"madang/ent/moderationdb/action"
	"madang/ent/moderationdb/report"
	"madang/ent/moderationdb/subject"
	"madang/internal/admin/archive"
)

// Archive is this subgraph's part of an archive.
var Archive = archive.Part{
	Records: []archive.Record{&ActionRecord{}, &ReportRecord{}},
	Tables:  []string{action.Table, report.Table},
	References: map[string]archive.References{
		action.Table: {action.FieldActorID: "user", action.FieldUserID: "user", action.FieldBoardID: "board"},
		report.Table: {report.FieldReporterID: "user"},
	},
	Export: exportRecords,
	Import: importRecords,
}

func exportRecords(ctx context.Context, driver dialect.Driver, to *archive.Writer) error {
	db := moderationdb.Connect(driver)
	err := archive.Each(func(after *Action) ([]*Action, error) {
		return db.Action.Query().Where(action.IDGT(after.ID), action.IDLTE(to.LastID)).Order(action.ByID()).Limit(archive.PageSize).All(ctx)
	}, func(row *Action) error { return to.Write(actionRecordOf(row)) })
	if err != nil {
		return err
	}
	return archive.Each(func(after *moderationdb.Report) ([]*moderationdb.Report, error) {
		return db.Report.Query().Where(report.IDGT(after.ID), report.IDLTE(to.LastID)).Order(report.ByID()).Limit(archive.PageSize).All(ctx)
	}, func(row *moderationdb.Report) error { return to.Write(reportRecordOf(row)) })
}

func importRecords(_ context.Context, into *archive.Target) (archive.Loader, error) {
	actions, subjects, reports := into.Table(action.Table), into.Table(subject.Table), into.Table(report.Table)
	return archive.Loader{Load: func(record archive.Record) error {
		switch r := record.(type) {
		case *ActionRecord:
			return r.addTo(actions, subjects)
		case *ReportRecord:
			return r.addTo(reports)
		}
		return nil
	}}, nil
}
