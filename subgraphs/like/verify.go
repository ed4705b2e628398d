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
		s.countCheck(), s.commentPurgeCheck(), s.commentCountCheck(),
	)
}

func (s *Service) countCheck() verify.Check[event.ArticleRef] {
	check := verify.Counter[*likedb.Client, event.ArticleRef]{
		What: "like count", DB: s.db, Walk: walk.Articles(s.peers), ID: graph.ArticleID, Stored: storedCounts, Set: setCount,
		Rows: func(ctx context.Context, db *likedb.Client, refs []event.ArticleRef) ([]int, error) {
			found, err := tallyWithImported(ctx, db, refs)
			return batch.Map(refs, func(ref event.ArticleRef) int { return found[ref.ID].counted }), err
		},
		Lock: func(ctx context.Context, tx *transaction, article event.ArticleRef) error {
			_, err := lockCount(ctx, tx, article)
			return err
		},
	}.Check()
	check.Fill = s.fillCounts
	return check
}

// countLeft counts the rows of their comments too.
func (s *Service) countLeft(ctx context.Context, deleted []event.ArticleRef) ([]int, error) {
	articles := event.ArticleIDs(deleted)
	var liked, counted []rowsOfArticle
	likes, badLikes := tallyLikes(ctx, s.db.Read, deleted)
	left := batch.Map(articles, func(article ids.ID) int { return likes[article].all })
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

// tally is how many likes a post has, and how many of those are not withheld.
type tally struct{ all, counted int }

func (t tally) plus(imported int) tally { return tally{all: t.all, counted: t.counted + imported} }

// likeGroup is one group of a count by post and by withheld.
type likeGroup struct {
	Article  ids.ID `sql:"article_id"`
	Comment  ids.ID `sql:"comment_id"`
	Withheld bool   `sql:"withheld"`
	Count    int
}

func tallies(groups []likeGroup) map[ids.ID]tally {
	found := map[ids.ID]tally{}
	for _, group := range groups {
		post := cmp.Or(group.Comment, group.Article)
		sum := found[post]
		if sum.all += group.Count; !group.Withheld {
			sum.counted += group.Count
		}
		found[post] = sum
	}
	return found
}

func tallyLikes(ctx context.Context, db *likedb.Client, refs []event.ArticleRef) (map[ids.ID]tally, error) {
	var groups []likeGroup
	err := db.Like.Query().Where(like.ArticleIDIn(event.ArticleIDs(refs)...)).
		GroupBy(like.FieldArticleID, like.FieldWithheld).Aggregate(likedb.Count()).Scan(ctx, &groups)
	return tallies(groups), err
}

// tallyWithImported adds the likes that have no rows, as their givers are unknown.
func tallyWithImported(ctx context.Context, db *likedb.Client, refs []event.ArticleRef) (map[ids.ID]tally, error) {
	found, badLikes := tallyLikes(ctx, db, refs)
	counts, badCounts := db.LikeCount.Query().Where(likecount.IDIn(event.ArticleIDs(refs)...), likecount.ImportedGT(0)).Select(likecount.FieldImported).All(ctx)
	for _, count := range counts {
		found[count.ID] = found[count.ID].plus(count.Imported)
	}
	return found, cmp.Or(badLikes, badCounts)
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

// fillCounts makes a count even where all likes are withheld, or are of comments. An undo, an erasure and an
// export need its row.
func (s *Service) fillCounts(ctx context.Context, refs []event.ArticleRef) error {
	var withLikedComments []ids.ID
	found, badLikes := tallyWithImported(ctx, s.db.Read, refs)
	badComments := s.db.Read.CommentLike.Query().Where(commentlike.ArticleIDIn(event.ArticleIDs(refs)...)).
		Unique(true).Select(commentlike.FieldArticleID).Scan(ctx, &withLikedComments)
	if err := cmp.Or(badLikes, badComments); err != nil {
		return err
	}
	liked := slices.DeleteFunc(slices.Clone(refs), func(ref event.ArticleRef) bool {
		return found[ref.ID].all == 0 && !slices.Contains(withLikedComments, ref.ID)
	})
	if len(liked) == 0 {
		return nil
	}
	return s.db.Autocommit.LikeCount.MapCreateBulk(liked, func(row *likedb.LikeCountCreate, i int) {
		row.SetID(liked[i].ID).SetBoardID(liked[i].Board).SetLikes(found[liked[i].ID].counted).SetVersion(1)
	}).OnConflictColumns(likecount.FieldID).UpdateLikes().Exec(ctx)
}
