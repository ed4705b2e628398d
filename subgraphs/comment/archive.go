package comment

import (
	"errors"
	"strings"
	"time"

	"madang/contract/visibility"
	"madang/ent/commentdb/comment"
	"madang/ent/commentdb/revision"
	"madang/ent/commentdb/thread"
	"madang/ent/commentdb/tombstone"
	"madang/internal/admin/archive"
	"madang/internal/ids"
	"madang/subgraphs/comment/path"
)

// Archive is this subgraph's part of an archive.
var Archive = archive.Part{
	Records: []archive.Record{&TombstoneRecord{}, &ThreadRecord{}, &Record{}, &RevisionRecord{}},
	Tables:  []string{tombstone.Table, thread.Table, comment.Table, revision.Table},
	Owns:    map[string][]string{"comment": {comment.Table, tombstone.Table}},
	References: map[string]archive.References{
		thread.Table:   {thread.FieldID: "article"},
		comment.Table:  {comment.FieldAuthorID: "user"},
		revision.Table: {revision.FieldCommentID: "comment"},
	},
	Export: exportRecords,
	Import: importRecords,
}

// ThreadRecord starts an article's comments in an archive. Threads come in the order of their articles' IDs.
type ThreadRecord struct {
	Article ids.ID `json:"article"`
	Board   ids.ID `json:"board"`
	// RepliesIssued counts the top-level paths that were ever handed out.
	RepliesIssued int64 `json:"repliesIssued"`
}

// RecordType implements archive.Record.
func (*ThreadRecord) RecordType() string { return "thread" }

// RowID implements archive.Record.
func (r *ThreadRecord) RowID() ids.ID { return r.Article }

// Record is a comment or a placeholder in an archive. They follow their thread, in the order of their paths.
type Record struct {
	ID      ids.ID    `json:"id"`
	Article ids.ID    `json:"article"`
	Author  ids.ID    `json:"author,omitempty"`
	Path    path.Path `json:"path"`
	// RepliesIssued counts the paths that were ever handed out directly below it.
	RepliesIssued int64            `json:"repliesIssued,omitempty"`
	Version       int              `json:"version"`
	Deleted       bool             `json:"deleted,omitempty"`
	Held          bool             `json:"held,omitempty"`
	Marks         visibility.Marks `json:"marks,omitempty"`
	EditedAt      *time.Time       `json:"editedAt,omitempty"`
	Body          string           `json:"body,omitempty"`
	// CreatedAt overrides the time in the ID. AuthorName is for a comment with no account behind it.
	CreatedAt  *time.Time `json:"createdAt,omitempty"`
	AuthorName string     `json:"authorName,omitempty"`
}

// RecordType implements archive.Record.
func (*Record) RecordType() string { return "comment" }

// RowID implements archive.Record.
func (r *Record) RowID() ids.ID { return r.ID }

// RevisionRecord is an earlier version of a comment in an archive.
type RevisionRecord struct {
	ID        ids.ID    `json:"id"`
	Article   ids.ID    `json:"article"`
	Comment   ids.ID    `json:"comment"`
	Version   int       `json:"version"`
	WrittenAt time.Time `json:"writtenAt"`
	Body      string    `json:"body"`
}

// RecordType implements archive.Record.
func (*RevisionRecord) RecordType() string { return "commentRevision" }

// RowID implements archive.Record.
func (r *RevisionRecord) RowID() ids.ID { return r.ID }

// TombstoneRecord is a removed comment in an archive.
type TombstoneRecord struct {
	ID      ids.ID `json:"id"`
	Article ids.ID `json:"article"`
	Author  ids.ID `json:"author,omitempty"`
}

// RecordType implements archive.Record.
func (*TombstoneRecord) RecordType() string { return "tombstone" }

// RowID implements archive.Record.
func (r *TombstoneRecord) RowID() ids.ID { return r.ID }

// ancestry is the chain from a thread's root down to the latest comment. Comments come in the order of their
// paths, so the next one's parent must be in this chain.
type ancestry []*Record

func newAncestry(t *ThreadRecord) ancestry { return ancestry{{RepliesIssued: t.RepliesIssued}} }

// place adds the thread's next comment to the chain, and returns its parent's ID. It fails if the comment's
// path cannot come next.
func (a *ancestry) place(r *Record) (parentID ids.ID, err error) {
	known := *a
	if r.Path <= known[len(known)-1].Path {
		return 0, errors.New("path must be above that of the comment before it")
	}
	depth := r.Path.Depth()
	if depth > len(known) || !strings.HasPrefix(string(r.Path), string(known[depth-1].Path)) {
		return 0, errors.New("path is below a comment that is missing")
	}
	parent := known[depth-1]
	if next, full := parent.Path.Child(parent.RepliesIssued); full == nil && r.Path >= next {
		return 0, errors.New("path is beyond its parent's repliesIssued, and would be handed out again")
	}
	known = append(known[:depth], r)
	*a = known
	return parent.ID, nil
}
