package comment

import (
	"cmp"
	"context"
	"errors"

	"madang/ent/commentdb"
	"madang/ent/commentdb/comment"
	"madang/ent/commentdb/revision"
	"madang/ent/commentdb/thread"
	"madang/ent/commentdb/tombstone"
	"madang/internal/admin/archive"
	"madang/subgraphs/comment/path"
)

type importer struct {
	threads, comments, revisions, tombstones *archive.Table
	current                                  *ThreadRecord
	ancestors                                ancestry
}

func importRecords(_ context.Context, into *archive.Target) (archive.Loader, error) {
	i := &importer{
		threads:    into.Table(thread.Table),
		comments:   into.Table(comment.Table),
		revisions:  into.Table(revision.Table),
		tombstones: into.Table(tombstone.Table),
		current:    &ThreadRecord{},
	}
	return archive.Loader{Load: i.load}, nil
}

func (i *importer) load(record archive.Record) error {
	switch r := record.(type) {
	case *TombstoneRecord:
		i.tombstones.Add(archive.Row{tombstone.FieldID: r.ID, tombstone.FieldArticleID: r.Article, tombstone.FieldAuthorID: r.Author})
	case *ThreadRecord:
		return i.addThread(r)
	case *Record:
		return i.addComment(r)
	case *RevisionRecord:
		return i.addRevision(r)
	}
	return nil
}

func (i *importer) addThread(r *ThreadRecord) error {
	if r.Article <= i.current.Article {
		return errors.New("article must be above that of the thread before it")
	}
	if err := archive.AtLeast("repliesIssued", r.RepliesIssued, 1); err != nil {
		return err
	}
	i.current, i.ancestors = r, newAncestry(r)
	i.threads.Add(archive.Row{
		thread.FieldID: r.Article, thread.FieldBoardID: r.Board, thread.FieldVersion: 1, thread.FieldRepliesIssued: r.RepliesIssued,
		thread.FieldComments: 0, thread.FieldClosed: false, // The end of the import derives these.
	})
	return nil
}

func (i *importer) addComment(r *Record) error {
	if r.Article != i.current.Article {
		return errors.New("article is not that of the thread before it")
	}
	marks, badMarks := archive.JSONList(r.Marks)
	if err := cmp.Or(r.check(), badMarks); err != nil {
		return err
	}
	parent, err := i.ancestors.place(r)
	if err != nil {
		return err
	}
	i.comments.Add(archive.Row{
		comment.FieldID:            r.ID,
		comment.FieldArticleID:     r.Article,
		comment.FieldParentID:      parent,
		comment.FieldAuthorID:      r.Author,
		comment.FieldPath:          string(r.Path),
		comment.FieldRepliesIssued: r.RepliesIssued,
		comment.FieldReplies:       0, // The end of the import counts them.
		comment.FieldVersion:       r.Version,
		comment.FieldDeleted:       r.Deleted,
		comment.FieldHeld:          r.Held,
		comment.FieldMarks:         marks,
		comment.FieldWithheld:      isWithheld(&commentdb.Comment{Held: r.Held, Marks: r.Marks}),
		comment.FieldAbsent:        false, // The end of the import derives it.
		comment.FieldEditedAt:      archive.OptionalInstant(r.EditedAt),
		comment.FieldBody:          r.Body,
		comment.FieldCreatedAt:     archive.OptionalInstant(r.CreatedAt),
		comment.FieldAuthorName:    r.AuthorName,
	})
	return nil
}

func (i *importer) addRevision(r *RevisionRecord) error {
	if err := cmp.Or(archive.AtLeast("version", r.Version, 1), checkBody(r.Body)); err != nil {
		return err
	}
	i.revisions.Add(archive.Row{
		revision.FieldID: r.ID, revision.FieldArticleID: r.Article, revision.FieldCommentID: r.Comment, revision.FieldVersion: r.Version,
		revision.FieldWrittenAt: archive.Instant(r.WrittenAt), revision.FieldBody: r.Body,
	})
	return nil
}

func (r *Record) check() (badBody error) {
	switch {
	case !path.IsValid(string(r.Path)):
		return errors.New("path must be five letters or digits for each level, of which there are 1 to 50")
	case !r.Deleted:
		badBody = checkBody(r.Body)
	case r.Body+r.AuthorName != "":
		return errors.New("a deleted one has no text")
	}
	return cmp.Or(badBody, archive.AtLeast("version", r.Version, 1), archive.AtLeast("repliesIssued", r.RepliesIssued, 0),
		archive.CheckCreatedAt(r.CreatedAt), archive.CheckAuthorName(r.AuthorName, r.Author))
}
