package like

import (
	"context"
	"errors"

	"madang/ent/likedb"
	"madang/ent/likedb/commentlikecount"
	"madang/ent/likedb/likecount"
	"madang/internal/admin/archive"
	"madang/internal/ids"
)

// ImportedRecord is, in an archive, the likes that a post brought from another forum without their givers.
type ImportedRecord struct {
	Article ids.ID `json:"article"`
	// It has the article's Board, or a Comment of it.
	Board   ids.ID `json:"board,omitempty"`
	Comment ids.ID `json:"comment,omitempty"`
	Count   int    `json:"count"`
}

// RecordType implements archive.Record.
func (*ImportedRecord) RecordType() string { return "importedLikes" }

// RowID implements archive.Record.
func (r *ImportedRecord) RowID() ids.ID { return r.Article }

func exportImported(ctx context.Context, db *likedb.Client, to *archive.Writer) error {
	err := archive.Each(func(after *likedb.LikeCount) ([]*likedb.LikeCount, error) {
		return db.LikeCount.Query().Where(likecount.IDGT(after.ID), likecount.ImportedGT(0), likecount.Closed(false)).
			Order(likecount.ByID()).Limit(archive.PageSize).All(ctx)
	}, func(row *likedb.LikeCount) error {
		return to.Write(&ImportedRecord{Article: row.ID, Board: row.BoardID, Count: row.Imported})
	})
	if err != nil {
		return err
	}
	return archive.Each(func(after *likedb.CommentLikeCount) ([]*likedb.CommentLikeCount, error) {
		return db.CommentLikeCount.Query().Where(commentlikecount.IDGT(after.ID), commentlikecount.ImportedGT(0), commentlikecount.Closed(false)).
			Order(commentlikecount.ByID()).Limit(archive.PageSize).All(ctx)
	}, func(row *likedb.CommentLikeCount) error {
		return to.Write(&ImportedRecord{Article: row.ArticleID, Comment: row.ID, Count: row.Imported})
	})
}

// addTo makes the post's count. The end of the import adds the likes that have rows.
func (r *ImportedRecord) addTo(counts, commentCounts *archive.Table) error {
	switch err := archive.AtLeast("count", r.Count, 1); {
	case err != nil:
		return err
	case (r.Board == 0) == (r.Comment == 0):
		return errors.New("it needs either a board or a comment")
	case r.Comment == 0:
		counts.Add(archive.Row{
			likecount.FieldID: r.Article, likecount.FieldBoardID: r.Board,
			likecount.FieldImported: r.Count, likecount.FieldLikes: r.Count, likecount.FieldVersion: 1, likecount.FieldClosed: false,
		})
	default:
		commentCounts.Add(archive.Row{
			commentlikecount.FieldID: r.Comment, commentlikecount.FieldArticleID: r.Article,
			commentlikecount.FieldImported: r.Count, commentlikecount.FieldLikes: r.Count, commentlikecount.FieldVersion: 1, commentlikecount.FieldClosed: false,
		})
	}
	return nil
}
