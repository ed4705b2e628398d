package like

import (
	"context"

	"madang/contract/call"
	"madang/contract/event"
	"madang/ent/likedb"
	"madang/ent/likedb/commentlike"
	"madang/ent/likedb/like"
	"madang/ent/likedb/likecount"
	"madang/internal/ids"
)

// likesOfPost is one post's likes and their count, inside a transaction that has locked them.
type likesOfPost interface {
	count() event.Count
	// likers returns those of the users who like the post.
	likers(ctx context.Context, users []ids.ID) ([]liker, error)
	replace(ctx context.Context, came, went []ids.ID) error
	// setCount stores the count's next version, and returns the event that tells of it.
	setCount(ctx context.Context, likes int) (event.LikeChange, error)
}

// liker is a user who has a like of some post.
type liker struct {
	User     ids.ID `sql:"user_id"`
	Withheld bool   `sql:"withheld"`
}

// lockLikes locks the article's count for a comment too. Closing that one row then stops every like that is
// under way.
func lockLikes(ctx context.Context, tx *transaction, of post) (likesOfPost, error) {
	article, err := lockCount(ctx, tx, of.article)
	switch {
	case err != nil:
		return nil, err
	case of.comment == 0 && article.Closed:
		return nil, call.ErrNoArticle
	case of.comment == 0:
		return articleLikes{tx, article}, nil
	case article.Closed:
		return nil, call.ErrNoComment
	}
	comment, err := lockCommentCount(ctx, tx, event.CommentRef{ID: of.comment, Article: of.article.ID})
	if err == nil && comment.Closed {
		err = call.ErrNoComment
	}
	return commentLikes{articleLikes{tx, article}, comment}, err
}

type articleLikes struct {
	tx  *transaction
	row *likedb.LikeCount
}

func (a articleLikes) count() event.Count {
	return event.Count{Value: a.row.Likes, Version: a.row.Version}
}

func (a articleLikes) likers(ctx context.Context, users []ids.ID) (found []liker, err error) {
	err = a.tx.DB.Like.Query().Where(like.ArticleID(a.row.ID), like.UserIDIn(users...)).Select(like.FieldUserID, like.FieldWithheld).Scan(ctx, &found)
	return found, err
}

func (a articleLikes) replace(ctx context.Context, came, went []ids.ID) error {
	table := a.tx.DB.Like
	if len(went) > 0 {
		if _, err := table.Delete().Where(like.ArticleID(a.row.ID), like.UserIDIn(went...)).Exec(ctx); err != nil {
			return err
		}
	}
	// With no rows, ent sends no statement.
	return table.MapCreateBulk(came, func(row *likedb.LikeCreate, i int) {
		row.SetID(a.tx.NewID()).SetArticleID(a.row.ID).SetUserID(came[i])
	}).Exec(ctx)
}

func (a articleLikes) setCount(ctx context.Context, likes int) (event.LikeChange, error) {
	a.row.Likes, a.row.Version = likes, a.row.Version+1
	return a.event(), a.tx.DB.LikeCount.Update().Where(likecount.ID(a.row.ID)).SetLikes(likes).SetVersion(a.row.Version).Exec(ctx)
}

func (a articleLikes) event() event.LikeChange {
	return event.LikeChange{Article: event.ArticleRef{ID: a.row.ID, Board: a.row.BoardID}, Likes: a.count()}
}

type commentLikes struct {
	article articleLikes
	row     *likedb.CommentLikeCount
}

func (c commentLikes) count() event.Count {
	return event.Count{Value: c.row.Likes, Version: c.row.Version}
}

func (c commentLikes) ref() event.CommentRef {
	return event.CommentRef{ID: c.row.ID, Article: c.row.ArticleID}
}

func (c commentLikes) likers(ctx context.Context, users []ids.ID) (found []liker, err error) {
	err = c.article.tx.DB.CommentLike.Query().Where(ofComments(c.ref()), commentlike.UserIDIn(users...)).
		Select(commentlike.FieldUserID, commentlike.FieldWithheld).Scan(ctx, &found)
	return found, err
}

func (c commentLikes) replace(ctx context.Context, came, went []ids.ID) error {
	tx := c.article.tx
	if len(went) > 0 {
		if _, err := tx.DB.CommentLike.Delete().Where(ofComments(c.ref()), commentlike.UserIDIn(went...)).Exec(ctx); err != nil {
			return err
		}
	}
	return tx.DB.CommentLike.MapCreateBulk(came, func(row *likedb.CommentLikeCreate, i int) {
		row.SetID(tx.NewID()).SetArticleID(c.row.ArticleID).SetCommentID(c.row.ID).SetUserID(came[i])
	}).Exec(ctx)
}

func (c commentLikes) setCount(ctx context.Context, likes int) (event.LikeChange, error) {
	c.row.Likes, c.row.Version = likes, c.row.Version+1
	told := c.article.event()
	told.Comment = c.row.ID
	return told, c.article.tx.DB.CommentLikeCount.Update().Where(countsOf(c.ref())).SetLikes(likes).SetVersion(c.row.Version).Exec(ctx)
}
