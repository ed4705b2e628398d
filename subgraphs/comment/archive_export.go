package comment

import (
	"context"
	"slices"
	"strings"

	"entgo.io/ent/dialect"
	"entgo.io/ent/dialect/sql"

	"madang/ent/commentdb"
	"madang/ent/commentdb/comment"
	"madang/ent/commentdb/revision"
	"madang/ent/commentdb/thread"
	"madang/ent/commentdb/tombstone"
	"madang/internal/admin/archive"
	"madang/subgraphs/comment/path"
)

// exportRecords writes tombstones before comments. In the other order, a comment that is removed during the
// export could appear as both.
func exportRecords(ctx context.Context, driver dialect.Driver, to *archive.Writer) error {
	db := commentdb.Connect(driver)
	err := archive.Each(func(after *commentdb.Tombstone) ([]*commentdb.Tombstone, error) {
		return db.Tombstone.Query().Where(tombstone.IDGT(after.ID), tombstone.IDLTE(to.LastID)).Order(tombstone.ByID()).Limit(archive.PageSize).All(ctx)
	}, func(row *commentdb.Tombstone) error {
		return to.Write(&TombstoneRecord{ID: row.ID, Article: row.ArticleID, Author: row.AuthorID})
	})
	if err != nil {
		return err
	}
	err = archive.Each(func(after *commentdb.Thread) ([]*commentdb.Thread, error) {
		return db.Thread.Query().Where(thread.IDGT(after.ID), thread.IDLTE(to.LastID), thread.Closed(false), thread.RepliesIssuedGT(0)).
			Order(thread.ByID()).Limit(archive.PageSize).All(ctx)
	}, func(row *commentdb.Thread) error {
		return exportThread(ctx, db, &ThreadRecord{Article: row.ID, Board: row.BoardID, RepliesIssued: row.RepliesIssued}, to)
	})
	if err != nil {
		return err
	}
	// These come last, so that there is none of a comment that the archive says is deleted.
	return archive.EachLong(ctx, revisionLoader(db), func(after *commentdb.Revision, short func(*sql.Selector)) ([]*commentdb.Revision, error) {
		return db.Revision.Query().Where(revision.IDGT(after.ID), revision.IDLTE(to.LastID), short).Order(revision.ByID()).Limit(archive.PageSize).All(ctx)
	}, func(row *commentdb.Revision) error {
		return to.Write(&RevisionRecord{
			ID: row.ID, Article: row.ArticleID, Comment: row.CommentID, Version: row.Version, WrittenAt: archive.Instant(row.WrittenAt), Body: row.Body,
		})
	})
}

// exportThread writes a thread and its comments. The thread may change between two pages, so it leaves out
// any comment whose parent it has not seen.
func exportThread(ctx context.Context, db *commentdb.Client, t *ThreadRecord, to *archive.Writer) error {
	if err := to.Write(t); err != nil {
		return err
	}
	ancestors := newAncestry(t)
	var waiting []*Record // A placeholder is written only once a reply with text shows that it is needed.
	return archive.EachLong(ctx, bodyLoader(db, t.Article), func(after *commentdb.Comment, short func(*sql.Selector)) ([]*commentdb.Comment, error) {
		return inThread(db, t.Article).Where(comment.PathGT(after.Path), short).Order(comment.ByPath()).Limit(archive.PageSize).All(ctx)
	}, func(row *commentdb.Comment) error {
		r := &Record{
			ID: row.ID, Article: row.ArticleID, Author: row.AuthorID, Path: path.Path(row.Path), RepliesIssued: row.RepliesIssued,
			Version: row.Version, Deleted: row.Deleted, Held: row.Held, Marks: row.Marks.UpTo(to.LastID),
			EditedAt: archive.OptionalInstant(row.EditedAt), Body: row.Body, CreatedAt: archive.OptionalInstant(row.CreatedAt), AuthorName: row.AuthorName,
		}
		if r.ID > to.LastID || !ancestors.accepts(r) {
			return nil // It came after the export began, or its article is being purged.
		}
		waiting = append(slices.DeleteFunc(waiting, func(above *Record) bool { return !strings.HasPrefix(row.Path, string(above.Path)) }), r)
		for ; !r.Deleted && len(waiting) > 0; waiting = waiting[1:] {
			if err := to.Write(waiting[0]); err != nil {
				return err
			}
		}
		return nil
	})
}

func (a *ancestry) accepts(r *Record) bool {
	_, err := a.place(r)
	return err == nil
}
