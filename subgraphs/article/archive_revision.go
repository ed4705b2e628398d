package article

import (
	"cmp"
	"context"
	"time"

	"entgo.io/ent/dialect/sql"

	"madang/ent/articledb"
	"madang/ent/articledb/revision"
	"madang/internal/admin/archive"
	"madang/internal/ids"
	"madang/internal/text"
)

// RevisionRecord is an earlier version of an article in an archive.
type RevisionRecord struct {
	ID        ids.ID    `json:"id"`
	Article   ids.ID    `json:"article"`
	Board     ids.ID    `json:"board"`
	Version   int       `json:"version"`
	WrittenAt time.Time `json:"writtenAt"`
	Title     string    `json:"title,omitempty"`
	Body      string    `json:"body"`
}

// RecordType implements archive.Record.
func (*RevisionRecord) RecordType() string { return "articleRevision" }

// RowID implements archive.Record.
func (r *RevisionRecord) RowID() ids.ID { return r.ID }

// exportRevisions comes after the articles. So it has none of an article that the archive says is deleted, and
// none of a version that the archive says is current.
func exportRevisions(ctx context.Context, db *articledb.Client, to *archive.Writer) error {
	return archive.EachLong(ctx, revisionLoader(db), func(after *articledb.Revision, short func(*sql.Selector)) ([]*articledb.Revision, error) {
		return db.Revision.Query().Where(revision.IDGT(after.ID), revision.IDLTE(to.LastID), short).Order(revision.ByID()).Limit(archive.PageSize).All(ctx)
	}, func(row *articledb.Revision) error {
		return to.Write(&RevisionRecord{
			ID: row.ID, Article: row.ArticleID, Board: row.BoardID, Version: row.Version, WrittenAt: archive.Instant(row.WrittenAt), Title: row.Title, Body: row.Body,
		})
	})
}

func (i importer) addRevision(r *RevisionRecord) error {
	_, badBody := checkBody(r.Body)
	if err := cmp.Or(archive.AtLeast("version", r.Version, 1), text.Verbatim("title", r.Title, 0, MaxTitle), badBody); err != nil {
		return err
	}
	i.revisions.Add(archive.Row{
		revision.FieldID: r.ID, revision.FieldArticleID: r.Article, revision.FieldBoardID: r.Board, revision.FieldVersion: r.Version,
		revision.FieldWrittenAt: archive.Instant(r.WrittenAt), revision.FieldTitle: r.Title, revision.FieldBody: r.Body,
	})
	return nil
}
