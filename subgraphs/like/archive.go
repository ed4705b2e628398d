package like

import (
	"context"

	"entgo.io/ent/dialect"

	"madang/contract/visibility"
	"madang/ent/likedb"
	"madang/ent/likedb/commentlike"
	"madang/ent/likedb/commentlikecount"
	"madang/ent/likedb/like"
	"madang/ent/likedb/likecount"
	"madang/internal/admin/archive"
	"madang/internal/batch"
	"madang/internal/ids"
)

// Archive is this subgraph's part of an archive.
var Archive = archive.Part{
	Records: []archive.Record{&Record{}, &CommentLikeRecord{}, &ImportedRecord{}},
	Tables:  []string{like.Table, commentlike.Table},
	References: map[string]archive.References{
		like.Table:        {like.FieldArticleID: "article", like.FieldUserID: "user"},
		commentlike.Table: {commentlike.FieldCommentID: "comment", commentlike.FieldUserID: "user"},
		likecount.Table:   {likecount.FieldID: "article"},
	},
	Export: exportRecords,
	Import: importRecords,
}

// Record is a like in an archive.
type Record struct {
	ID      ids.ID           `json:"id"`
	Article ids.ID           `json:"article"`
	Board   ids.ID           `json:"board"`
	User    ids.ID           `json:"user"`
	Marks   visibility.Marks `json:"marks,omitempty"`
}

// RecordType implements archive.Record.
func (*Record) RecordType() string { return "like" }

// RowID implements archive.Record.
func (r *Record) RowID() ids.ID { return r.ID }

// CommentLikeRecord is a like of a comment in an archive.
type CommentLikeRecord struct {
	ID      ids.ID           `json:"id"`
	Article ids.ID           `json:"article"`
	Comment ids.ID           `json:"comment"`
	User    ids.ID           `json:"user"`
	Marks   visibility.Marks `json:"marks,omitempty"`
}

// RecordType implements archive.Record.
func (*CommentLikeRecord) RecordType() string { return "commentLike" }

// RowID implements archive.Record.
func (r *CommentLikeRecord) RowID() ids.ID { return r.ID }

func exportRecords(ctx context.Context, driver dialect.Driver, to *archive.Writer) error {
	db := likedb.Connect(driver)
	if err := exportLikes(ctx, db, to); err != nil {
		return err
	}
	if err := exportImported(ctx, db, to); err != nil {
		return err
	}
	return archive.Each(func(after *likedb.CommentLike) ([]*likedb.CommentLike, error) {
		return db.CommentLike.Query().Where(commentlike.IDGT(after.ID), commentlike.IDLTE(to.LastID)).
			Order(commentlike.ByID()).Limit(archive.PageSize).All(ctx)
	}, func(row *likedb.CommentLike) error {
		return to.Write(&CommentLikeRecord{ID: row.ID, Article: row.ArticleID, Comment: row.CommentID, User: row.UserID, Marks: row.Marks.UpTo(to.LastID)})
	})
}

func exportLikes(ctx context.Context, db *likedb.Client, to *archive.Writer) error {
	boards := map[ids.ID]ids.ID{} // Of the page's articles, unless they are deleted.
	return archive.Each(func(after *likedb.Like) ([]*likedb.Like, error) {
		likes, err := db.Like.Query().Where(like.IDGT(after.ID), like.IDLTE(to.LastID)).Order(like.ByID()).Limit(archive.PageSize).All(ctx)
		if len(likes) == 0 {
			return nil, err
		}
		articles := batch.Map(likes, func(row *likedb.Like) ids.ID { return row.ArticleID })
		counts, err := db.LikeCount.Query().Where(likecount.IDIn(articles...), likecount.Closed(false)).All(ctx)
		clear(boards)
		for _, count := range counts {
			boards[count.ID] = count.BoardID
		}
		return likes, err
	}, func(row *likedb.Like) error {
		if boards[row.ArticleID] == 0 {
			return nil
		}
		return to.Write(&Record{ID: row.ID, Article: row.ArticleID, Board: boards[row.ArticleID], User: row.UserID, Marks: row.Marks.UpTo(to.LastID)})
	})
}

func importRecords(_ context.Context, into *archive.Target) (archive.Loader, error) {
	likes, commentLikes := into.Table(like.Table), into.Table(commentlike.Table)
	counts, commentCounts := into.Table(likecount.Table), into.Table(commentlikecount.Table)
	return archive.Loader{Load: func(record archive.Record) error {
		switch r := record.(type) {
		case *Record:
			marks, err := archive.JSONList(r.Marks)
			likes.Add(archive.Row{
				like.FieldID: r.ID, like.FieldArticleID: r.Article, like.FieldUserID: r.User, like.FieldMarks: marks, like.FieldWithheld: r.Marks.Hide(),
			})
			return err
		case *CommentLikeRecord:
			marks, err := archive.JSONList(r.Marks)
			commentLikes.Add(archive.Row{
				commentlike.FieldID: r.ID, commentlike.FieldArticleID: r.Article, commentlike.FieldCommentID: r.Comment, commentlike.FieldUserID: r.User,
				commentlike.FieldMarks: marks, commentlike.FieldWithheld: r.Marks.Hide(),
			})
			return err
		case *ImportedRecord:
			return r.addTo(counts, commentCounts)
		}
		return nil
	}}, nil
}
