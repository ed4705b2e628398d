package moderation

import (
	"fmt"
	"slices"
	"time"

	"madang/contract/event"
	"madang/ent/moderationdb"
	"madang/ent/moderationdb/report"
	"madang/internal/admin/archive"
	"madang/internal/ids"
	"madang/internal/text"
)

var reportReasons = []string{"SPAM", "ABUSE", "ILLEGAL", "OTHER"}

// ReportRecord is a report in an archive.
type ReportRecord struct {
	ID   ids.ID `json:"id"`
	Post ids.ID `json:"post"`
	// Shard is the board that an article was posted to, or a comment's article.
	Shard     ids.ID    `json:"shard"`
	IsComment bool      `json:"isComment,omitempty"`
	Author    ids.ID    `json:"author,omitempty"`
	Reporter  ids.ID    `json:"reporter"`
	Reason    string    `json:"reason"`
	Note      string    `json:"note,omitempty"`
	FiledAt   time.Time `json:"filedAt"`
	Closed    bool      `json:"closed,omitempty"`
}

// RecordType implements archive.Record.
func (*ReportRecord) RecordType() string { return "report" }

// RowID implements archive.Record.
func (r *ReportRecord) RowID() ids.ID { return r.ID }

func reportRecordOf(row *moderationdb.Report) *ReportRecord {
	post := postOf(row.Post)
	return &ReportRecord{
		ID: row.ID, Post: post.ID, Shard: post.Shard, IsComment: post.IsComment, Author: row.AuthorID, Reporter: row.ReporterID,
		Reason: row.Reason, Note: row.Note, FiledAt: archive.Instant(row.FiledAt), Closed: row.Closed,
	}
}

func (r *ReportRecord) addTo(reports *archive.Table) error {
	if !slices.Contains(reportReasons, r.Reason) {
		return fmt.Errorf("reason must be one of %v", reportReasons)
	}
	if err := text.Verbatim("note", r.Note, 0, maxNote); err != nil {
		return err
	}
	reports.Add(archive.Row{
		report.FieldID: r.ID, report.FieldPost: keyOf(event.PostRef{ID: r.Post, Shard: r.Shard, IsComment: r.IsComment}), report.FieldAuthorID: r.Author,
		report.FieldReporterID: r.Reporter, report.FieldReason: r.Reason, report.FieldNote: r.Note,
		report.FieldFiledAt: archive.Instant(r.FiledAt), report.FieldClosed: r.Closed,
	})
	return nil
}
