package article

import (
	"cmp"
	"errors"
	"time"

	"madang/contract/upload"
	"madang/contract/visibility"
	"madang/ent/articledb"
	"madang/ent/articledb/article"
	"madang/ent/articledb/stored"
	"madang/internal/admin/archive"
	"madang/internal/batch"
	"madang/internal/ids"
	"madang/internal/text"
	"madang/internal/text/markdown"
)

// Record is an article in an archive, or the marker of a deleted one.
type Record struct {
	ID      ids.ID `json:"id"`
	Board   ids.ID `json:"board"`
	Author  ids.ID `json:"author,omitempty"`
	Version int    `json:"version"`
	// CreatedAt overrides the time in the ID. AuthorName is for a post with no account behind it.
	CreatedAt  *time.Time `json:"createdAt,omitempty"`
	AuthorName string     `json:"authorName,omitempty"`
	// Changes counts the changes that were no edits.
	Changes int `json:"changes,omitempty"`
	// MovedTo is the board that it is on, unless that is Board.
	MovedTo  ids.ID           `json:"movedTo,omitempty"`
	Deleted  bool             `json:"deleted,omitempty"`
	Locked   bool             `json:"locked,omitempty"`
	Held     bool             `json:"held,omitempty"`
	Marks    visibility.Marks `json:"marks,omitempty"`
	EditedAt *time.Time       `json:"editedAt,omitempty"`
	Title    string           `json:"title,omitempty"`
	// Excerpt may be left out. The import then makes it from the body, which is its slowest step.
	Excerpt string `json:"excerpt,omitempty"`
	// ExcerptRules is the markdown.Rules that made Excerpt. If they are not this release's, the excerpt is
	// made again when the article is first read.
	ExcerptRules int                `json:"excerptRules,omitempty"`
	Attachments  []AttachmentRecord `json:"attachments,omitempty"`
	Body         string             `json:"body,omitempty"`
}

// AttachmentRecord is an image inside a Record.
type AttachmentRecord struct {
	URL string  `json:"url"`
	Alt *string `json:"alt,omitempty"`
}

// RecordType implements archive.Record.
func (*Record) RecordType() string { return "article" }

// RowID implements archive.Record.
func (r *Record) RowID() ids.ID { return r.ID }

func recordOf(row *articledb.Article, lastID ids.ID) *Record {
	return &Record{
		ID:           row.ID,
		Board:        row.BoardID,
		Author:       row.AuthorID,
		Version:      row.Version,
		CreatedAt:    archive.OptionalInstant(row.CreatedAt),
		AuthorName:   row.AuthorName,
		Changes:      row.Changes,
		MovedTo:      row.MovedTo,
		Deleted:      row.Deleted,
		Locked:       row.Locked,
		Held:         row.Held,
		Marks:        row.Marks.UpTo(lastID),
		EditedAt:     archive.OptionalInstant(row.EditedAt),
		Title:        row.Title,
		Excerpt:      row.Excerpt,
		ExcerptRules: row.ExcerptRules,
		Attachments:  batch.Map(row.Attachments, func(a stored.Attachment) AttachmentRecord { return AttachmentRecord{URL: a.URL, Alt: a.Alt} }),
		Body:         row.Body,
	}
}

// row holds the record to the API's limits, and returns what to store for it.
func (r *Record) row() (archive.Row, error) {
	attachments, badAttachments := r.attachmentsColumn()
	marks, badMarks := archive.JSONList(r.Marks)
	err := cmp.Or(archive.AtLeast("version", r.Version, 1), archive.AtLeast("changes", r.Changes, 0), r.checkText(), badAttachments, badMarks,
		archive.CheckCreatedAt(r.CreatedAt), archive.CheckAuthorName(r.AuthorName, r.Author))
	if err != nil {
		return nil, err
	}
	excerpt, excerptRules := r.excerptColumns()
	state := &articledb.Article{BoardID: r.Board, MovedTo: r.MovedTo, Deleted: r.Deleted, Held: r.Held, Marks: r.Marks}
	return archive.Row{
		article.FieldID:           r.ID,
		article.FieldBoardID:      r.Board,
		article.FieldAuthorID:     r.Author,
		article.FieldVersion:      r.Version,
		article.FieldChanges:      r.Changes,
		article.FieldMovedTo:      r.MovedTo,
		article.FieldUnlisted:     isUnlisted(state),
		article.FieldWithheld:     isWithheld(state),
		article.FieldLocked:       r.Locked,
		article.FieldHeld:         r.Held,
		article.FieldMarks:        marks,
		article.FieldDeleted:      r.Deleted,
		article.FieldEditedAt:     archive.OptionalInstant(r.EditedAt),
		article.FieldTitle:        r.Title,
		article.FieldExcerpt:      excerpt,
		article.FieldExcerptRules: excerptRules,
		article.FieldAttachments:  attachments,
		article.FieldBody:         r.Body,
		article.FieldBodyImage:    bodyImage(r.Author, r.Body),
		article.FieldCreatedAt:    archive.OptionalInstant(r.CreatedAt),
		article.FieldAuthorName:   r.AuthorName,
	}, nil
}

func (r *Record) checkText() error {
	if r.Deleted {
		if r.Title+r.Excerpt+r.Body+r.AuthorName != "" || len(r.Attachments) > 0 {
			return errors.New("a deleted one has no text")
		}
		return nil
	}
	_, badBody := checkBody(r.Body)
	return cmp.Or(text.Verbatim("title", r.Title, 0, MaxTitle), badBody, text.Verbatim("excerpt", r.Excerpt, 0, markdown.ExcerptLength))
}

func (r *Record) excerptColumns() (excerpt string, rules int) {
	switch {
	case r.Excerpt == "" && !r.Deleted:
		return upload.Excerpt(r.Body), markdown.Rules
	case r.ExcerptRules > markdown.Rules:
		return r.Excerpt, 0 // A later release made it. Zero has it made again by this release's rules.
	}
	return r.Excerpt, r.ExcerptRules
}

func (r *Record) attachmentsColumn() (any, error) {
	checked, err := checkAttachments(r.Author, batch.Map(r.Attachments, func(a AttachmentRecord) AttachmentDraft {
		return AttachmentDraft(a)
	}))
	if err != nil {
		return nil, err
	}
	return archive.JSONList(checked)
}
