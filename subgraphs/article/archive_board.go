package article

import (
	"cmp"
	"fmt"

	"madang/contract/event"
	"madang/contract/visibility"
	"madang/ent/articledb"
	"madang/ent/articledb/board"
	"madang/ent/articledb/stored"
	"madang/internal/admin/archive"
	"madang/internal/batch"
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
	StaffWrites     bool                `json:"staffWrites,omitempty"`
	Archived        bool                `json:"archived,omitempty"`
	Position        int                 `json:"position,omitempty"`
	Pins            []PinRecord         `json:"pins,omitempty"`
	// Deleted boards have no slug and no name. They are here because articles' IDs name them.
	Deleted bool `json:"deleted,omitempty"`
}

// PinRecord is a pinned article inside a BoardRecord.
type PinRecord struct {
	ID    ids.ID `json:"id"`
	Board ids.ID `json:"board"`
}

// RecordType implements archive.Record.
func (*BoardRecord) RecordType() string { return "board" }

// RowID implements archive.Record.
func (r *BoardRecord) RowID() ids.ID { return r.ID }

func boardRecordOf(row *articledb.Board) *BoardRecord {
	if row.Deleted {
		return &BoardRecord{ID: row.ID, Version: row.Version, MaxCommentDepth: row.MaxCommentDepth, Deleted: true}
	}
	return &BoardRecord{
		ID:              row.ID,
		Version:         row.Version,
		Slug:            row.Slug,
		Name:            row.Name,
		Description:     row.Description,
		MaxCommentDepth: row.MaxCommentDepth,
		Readers:         row.Readers,
		StaffWrites:     row.StaffWrites,
		Archived:        row.Archived,
		Position:        row.Position,
		Pins:            batch.Map(row.Pins, func(pin stored.Pin) PinRecord { return PinRecord(pin) }),
	}
}

// row holds the record to the API's limits, and returns what to store for it.
func (r *BoardRecord) row() (archive.Row, error) {
	checked, invalid := r.check()
	pins, badPins := archive.JSONList(batch.Map(r.Pins, func(pin PinRecord) stored.Pin { return stored.Pin(pin) }))
	if err := cmp.Or(invalid, badPins, archive.AtLeast("version", r.Version, 1)); err != nil {
		return nil, err
	}
	return archive.Row{
		board.FieldID:              r.ID,
		board.FieldVersion:         r.Version,
		board.FieldSlug:            checked.Slug,
		board.FieldName:            checked.Name,
		board.FieldDescription:     checked.Description,
		board.FieldMaxCommentDepth: checked.MaxCommentDepth,
		board.FieldReaders:         int(checked.Readers),
		board.FieldStaffWrites:     r.StaffWrites,
		board.FieldArchived:        r.Archived,
		board.FieldPosition:        r.Position,
		board.FieldPins:            pins,
		board.FieldDeleted:         r.Deleted,
	}, nil
}

func (r *BoardRecord) check() (event.Board, error) {
	switch {
	case r.Deleted:
		return event.Board{Slug: deletedSlug(r.ID), MaxCommentDepth: r.MaxCommentDepth, Readers: visibility.Staff}, nil
	case len(r.Pins) > MaxPins:
		return event.Board{}, fmt.Errorf("pins must have %d articles at most", MaxPins)
	}
	return NewBoard{Slug: r.Slug, Name: r.Name, Description: &r.Description, MaxCommentDepth: &r.MaxCommentDepth, Readers: &r.Readers}.check()
}
