package account

import (
	"context"
	"errors"
	"time"

	"madang/ent/accountdb"
	"madang/ent/accountdb/deletion"
	"madang/internal/admin/archive"
	"madang/internal/ids"
)

// DeletionRecord is an account that has ended, in an archive.
type DeletionRecord struct {
	User         ids.ID    `json:"user"`
	HandleHash   string    `json:"handleHash"`
	DeletesPosts bool      `json:"deletesPosts,omitempty"`
	EndedAt      time.Time `json:"endedAt"`
	// Unfinished makes the importing site go on with the erasure.
	Unfinished bool `json:"unfinished,omitempty"`
}

// RecordType implements archive.Record.
func (*DeletionRecord) RecordType() string { return "deletion" }

// RowID implements archive.Record.
func (r *DeletionRecord) RowID() ids.ID { return r.User }

func exportDeletions(ctx context.Context, db *accountdb.Client, to *archive.Writer) error {
	return archive.Each(func(after *accountdb.Deletion) ([]*accountdb.Deletion, error) {
		return db.Deletion.Query().Where(deletion.IDGT(after.ID), deletion.IDLTE(to.LastID)).Order(deletion.ByID()).Limit(archive.PageSize).All(ctx)
	}, func(row *accountdb.Deletion) error {
		return to.Write(&DeletionRecord{
			User: row.ID, HandleHash: row.HandleHash, DeletesPosts: row.DeletesPosts, EndedAt: archive.Instant(row.EndedAt), Unfinished: row.DueAt != nil,
		})
	})
}

func (r *DeletionRecord) addTo(deletions *archive.Table) error {
	switch {
	case !tokenHashPattern.MatchString(r.HandleHash):
		return errors.New("handleHash must be a SHA-256 hash in lower-case hexadecimal")
	case r.EndedAt.IsZero():
		return errors.New("endedAt is missing")
	}
	ended := archive.Instant(r.EndedAt)
	row := archive.Row{
		deletion.FieldID: r.User, deletion.FieldHandleHash: r.HandleHash, deletion.FieldDeletesPosts: r.DeletesPosts,
		deletion.FieldEndedAt: ended, deletion.FieldSentAt: ended, deletion.FieldDueAt: nil,
	}
	if r.Unfinished {
		row[deletion.FieldDueAt] = ended
	}
	deletions.Add(row)
	return nil
}
