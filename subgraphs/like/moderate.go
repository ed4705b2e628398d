package like

import (
	"context"

	"madang/contract/call"
	"madang/contract/event"
	"madang/contract/visibility"
	"madang/ent/likedb"
	"madang/ent/likedb/commentlike"
	"madang/ent/likedb/like"
	"madang/ent/likedb/likecount"
	"madang/internal/batch"
	"madang/internal/ids"
	"madang/internal/store"
	"madang/internal/store/sqldb"
)

// These answer the moderation subgraph, which has checked who may do what.

func (s *Service) listLikes(ctx context.Context, wanted call.LikerRange) ([]call.Like, error) {
	if wanted.OfComments {
		rows, err := s.db.Read.CommentLike.Query().Where(commentlike.UserID(wanted.User), commentlike.CommentIDGT(wanted.After)).
			Order(commentlike.ByCommentID()).Limit(wanted.Limit).All(ctx)
		return batch.Map(rows, func(row *likedb.CommentLike) call.Like {
			return call.Like{ID: row.ID, Article: row.ArticleID, Comment: row.CommentID, Marks: row.Marks}
		}), err
	}
	rows, err := s.db.Read.Like.Query().Where(like.UserID(wanted.User), like.ArticleIDGT(wanted.After)).Order(like.ByArticleID()).Limit(wanted.Limit).All(ctx)
	if len(rows) == 0 || err != nil {
		return nil, err
	}
	counts, err := s.db.Read.LikeCount.Query().Where(likecount.IDIn(batch.Map(rows, func(row *likedb.Like) ids.ID { return row.ArticleID })...)).All(ctx)
	boards := map[ids.ID]ids.ID{}
	for _, count := range counts {
		boards[count.ID] = count.BoardID
	}
	return batch.Map(rows, func(row *likedb.Like) call.Like {
		return call.Like{ID: row.ID, Article: row.ArticleID, Board: boards[row.ArticleID], Marks: row.Marks}
	}), err
}

// markLikes takes its locks in the order of the posts, in which they were listed.
func (s *Service) markLikes(ctx context.Context, marking call.Marking[call.Like]) (struct{}, error) {
	return struct{}{}, store.ExecEach(ctx, s.db, marking.Targets, func(l call.Like) ids.ID { return l.Article }, func(tx *transaction, likes []call.Like) error {
		for _, l := range likes {
			mark := markArticleLike
			if l.Comment != 0 {
				mark = markCommentLike
			}
			// A like that is not found has been taken back, or purged with its post.
			if err := likedb.MaskNotFound(mark(ctx, tx, l, marking.Mark)); err != nil {
				return err
			}
		}
		return nil
	})
}

func markArticleLike(ctx context.Context, tx *transaction, l call.Like, mark visibility.Mark) error {
	count, err := tx.DB.LikeCount.Query().Where(likecount.ID(l.Article), sqldb.ForUpdate).Only(ctx)
	if err != nil || count.Closed {
		return err
	}
	matching := like.And(like.ArticleID(l.Article), like.ID(l.ID))
	row, err := tx.DB.Like.Query().Where(matching).Only(ctx)
	if err != nil || row.Marks.Has(mark) {
		return err
	}
	marks, gain := remark(row.Marks, mark)
	if err := tx.DB.Like.Update().Where(matching).SetMarks(marks).SetWithheld(marks.Hide()).Exec(ctx); err != nil || gain == 0 {
		return err
	}
	told, err := articleLikes{tx, count}.setCount(ctx, count.Likes+gain)
	tx.Emit(event.LikesChanged.Event(l.Article, told))
	return err
}

// markCommentLike emits nothing, as nobody keeps a copy of a comment's count.
func markCommentLike(ctx context.Context, tx *transaction, l call.Like, mark visibility.Mark) error {
	ref := event.CommentRef{ID: l.Comment, Article: l.Article}
	count, err := tx.DB.CommentLikeCount.Query().Where(countsOf(ref), sqldb.ForUpdate).Only(ctx)
	if err != nil || count.Closed {
		return err
	}
	matching := commentlike.And(commentlike.ArticleID(l.Article), commentlike.ID(l.ID))
	row, err := tx.DB.CommentLike.Query().Where(matching).Only(ctx)
	if err != nil || row.Marks.Has(mark) {
		return err
	}
	marks, gain := remark(row.Marks, mark)
	if err := tx.DB.CommentLike.Update().Where(matching).SetMarks(marks).SetWithheld(marks.Hide()).Exec(ctx); err != nil || gain == 0 {
		return err
	}
	return tx.DB.CommentLikeCount.Update().Where(countsOf(ref)).SetLikes(count.Likes + gain).AddVersion(1).Exec(ctx)
}

// remark adds a mark, and says what the post's count gains by it.
func remark(old visibility.Marks, mark visibility.Mark) (marks visibility.Marks, gain int) {
	switch marks = old.With(mark); {
	case marks.Hide() == old.Hide():
		return marks, 0
	case marks.Hide():
		return marks, -1
	}
	return marks, +1
}
