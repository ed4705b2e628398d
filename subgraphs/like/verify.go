package like

import (
	"cmp"
	"context"
	"slices"

	"madang/contract/event"
	"madang/contract/walk"
	"madang/ent/likedb"
	"madang/ent/likedb/commentlike"
	"madang/ent/likedb/commentlikecount"
	"madang/ent/likedb/like"
	"madang/ent/likedb/likecount"
	"madang/graph"
	"madang/internal/admin/verify"
	"madang/internal/batch"
	"madang/internal/host"
	"madang/internal/ids"
)

func (s *Service) declareChecks(h *host.Host) {
	finishPurge := func(ctx context.Context, article event.ArticleRef) error { return purge.Finish(ctx, s.db, article) }
	h.AddChecks(
		walk.Purge{What: "likes of deleted article", ID: graph.ArticleID, Left: s.countLeft, Finish: finishPurge}.Check(h.Peers),
		verify.Counter[*likedb.Client, event.ArticleRef]{
			What: "like count", DB: s.db, Walk: walk.Articles(h.Peers), ID: graph.ArticleID, Stored: storedCounts, Rows: countRows,
			Set: setCount, Fill: fillCounts,
			Lock: func(ctx context.Context, tx *transaction, article event.ArticleRef) error {
				_, err := lockCount(ctx, tx, article)
				return err
			},
		}.Check(),
		s.commentPurgeCheck(), s.commentCountCheck(),
	)
}

// countLeft counts the rows of their comments too.
func (s *Service) countLeft(ctx context.Context, deleted []event.ArticleRef) ([]int, error) {
	articles := event.ArticleIDs(deleted)
	var liked, counted []rowsOfArticle
	left, badLikes := countRows(ctx, s.db.Read, deleted)
	badLiked := s.db.Read.CommentLike.Query().Where(commentlike.ArticleIDIn(articles...)).
		GroupBy(commentlike.FieldArticleID).Aggregate(likedb.Count()).Scan(ctx, &liked)
	badCounted := s.db.Read.CommentLikeCount.Query().Where(commentlikecount.ArticleIDIn(articles...)).
		GroupBy(commentlikecount.FieldArticleID).Aggregate(likedb.Count()).Scan(ctx, &counted)
	for _, group := range slices.Concat(liked, counted) {
		left[slices.Index(articles, group.Article)] += group.Count
	}
	return left, cmp.Or(badLikes, badLiked, badCounted)
}

func storedCounts(ctx context.Context, db *likedb.Client, refs []event.ArticleRef) ([]int, error) {
	articles := event.ArticleIDs(refs)
	rows, err := db.LikeCount.Query().Where(likecount.IDIn(articles...)).All(ctx)
	return verify.Values(articles, rows, func(row *likedb.LikeCount) (ids.ID, int) {
		if row.Closed {
			return row.ID, verify.Closed
		}
		return row.ID, row.Likes
	}), err
}

// rowsOfArticle is one group of a count by article.
type rowsOfArticle struct {
	Article ids.ID `sql:"article_id"`
	Count   int
}

func countRows(ctx context.Context, db *likedb.Client, refs []event.ArticleRef) ([]int, error) {
	var groups []rowsOfArticle
	articles := event.ArticleIDs(refs)
	err := db.Like.Query().Where(like.ArticleIDIn(articles...)).GroupBy(like.FieldArticleID).Aggregate(likedb.Count()).Scan(ctx, &groups)
	return verify.Values(articles, groups, func(g rowsOfArticle) (ids.ID, int) { return g.Article, g.Count }), err
}

func setCount(ctx context.Context, tx *transaction, article event.ArticleRef, count int) error {
	locked, err := tx.DB.LikeCount.Get(ctx, article.ID)
	if err != nil {
		return err
	}
	told, err := articleLikes{tx, locked}.setCount(ctx, count)
	tx.Emit(event.LikesChanged.Event(article.ID, told))
	return err
}

func fillCounts(ctx context.Context, db *likedb.Client, counts []verify.Change[event.ArticleRef, int]) error {
	return db.LikeCount.CreateBulk(batch.Map(counts, func(c verify.Change[event.ArticleRef, int]) *likedb.LikeCountCreate {
		return db.LikeCount.Create().SetID(c.Key.ID).SetBoardID(c.Key.Board).SetLikes(c.Want).SetVersion(1)
	})...).OnConflictColumns(likecount.FieldID).UpdateLikes().Exec(ctx)
}
