package article

import (
	"cmp"

	"madang/contract/visibility"
	"madang/ent/articledb"
	"madang/ent/articledb/board"
	"madang/internal/admin/archive"
	"madang/internal/ids"
)

// BoardRecord is a board in an archive. It comes before its articles.
type BoardRecord struct {
	ID              ids.ID              `json:"id"`
	Version         int                 `json:"version"`
	Slug            string              `json:"slug"`
	Name            string              `json:"name"`
	Description     string              `json:"description,omitempty"`
	MaxCommentDepth int                 `json:"maxCommentDepth"`
	Readers         visibility.Audience `json:"readers,omitempty"`
}

// RecordType implements archive.Record.
func (*BoardRecord) RecordType() string { return "board" }

// RowID implements archive.Record.
func (r *BoardRecord) RowID() ids.ID { return r.ID }

func boardRecordOf(row *articledb.Board) *BoardRecord {
	return &BoardRecord{
		ID:              row.ID,
		Version:         row.Version,
		Slug:            row.Slug,
		Name:            row.Name,
		Description:     row.Description,
		MaxCommentDepth: row.MaxCommentDepth,
		Readers:         row.Readers,
	}
}

// row holds the record to the API's limits, and returns what to store for it.
func (r *BoardRecord) row() (archive.Row, error) {
	checked, invalid := NewBoard{Slug: r.Slug, Name: r.Name, Description: &r.Description, MaxCommentDepth: &r.MaxCommentDepth}.check()
	if err := cmp.Or(invalid, archive.AtLeast("version", r.Version, 1)); err != nil {
		return nil, err
	}
	return archive.Row{
		board.FieldID:              r.ID,
		board.FieldVersion:         r.Version,
		board.FieldSlug:            checked.Slug,
		board.FieldName:            checked.Name,
		board.FieldDescription:     checked.Description,
		board.FieldMaxCommentDepth: checked.MaxCommentDepth,
		board.FieldReaders:         int(r.Readers),
	}, nil
}
