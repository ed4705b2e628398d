package like

import (
	"context"

	"madang/contract/call"
	"madang/contract/event"
	"madang/contract/viewer"
	"madang/contract/visibility"
	"madang/ent/likedb"
	"madang/ent/likedb/commentlike"
	"madang/ent/likedb/commentlikecount"
	"madang/ent/likedb/predicate"
	"madang/internal/batch"
	"madang/internal/ids"
)

// lockCommentCount is lockCount for a comment.
func lockCommentCount(ctx context.Context, tx *transaction, ref event.CommentRef) (*likedb.CommentLikeCount, error) {
	err := tx.DB.CommentLikeCount.Create().SetID(ref.ID).SetArticleID(ref.Article).OnConflictColumns(commentlikecount.FieldID).
		Update(func(u *likedb.CommentLikeCountUpsert) { u.SetIgnore(commentlikecount.FieldVersion) }).Exec(ctx)
	if err != nil {
		return nil, err
	}
	return tx.DB.CommentLikeCount.Query().Where(countsOf(ref)).Only(ctx)
}

// CommentCounts returns the count of each comment that has likes, and that the viewer gets whole. It asks for their
// states, because a placeholder has no likes from the moment of the delete, and its rows are purged only later.
func (s *Service) CommentCounts(ctx context.Context, by viewer.Viewer, refs []event.CommentRef) (map[ids.ID]int, error) {
	rows, err := s.db.Read.CommentLikeCount.Query().Where(countsOf(refs...), commentlikecount.LikesGT(0)).All(ctx)
	if len(rows) == 0 || err != nil {
		return nil, err
	}
	posts, err := call.CommentStates.Do(ctx, s.peers, batch.Map(rows, countedComment))
	counts := make(map[ids.ID]int, len(rows))
	for i, post := range posts {
		if visibility.Of(by, post) != visibility.None {
			counts[rows[i].ID] = rows[i].Likes
		}
	}
	return counts, err
}

// LikedComments returns those of the comments that the viewer has a like of, with one query.
func (s *Service) LikedComments(ctx context.Context, by viewer.Viewer, refs []event.CommentRef) (liked []ids.ID, err error) {
	if by.IsGuest() {
		return nil, nil
	}
	err = s.db.Read.CommentLike.Query().Where(ofComments(refs...), commentlike.UserID(by.User)).Select(commentlike.FieldCommentID).Scan(ctx, &liked)
	return liked, err
}

func countedComment(row *likedb.CommentLikeCount) event.CommentRef {
	return event.CommentRef{ID: row.ID, Article: row.ArticleID}
}

// ofComments and countsOf name the articles too, so that a sharded database asks only the shards that hold them.
func ofComments(refs ...event.CommentRef) predicate.CommentLike {
	return commentlike.And(commentlike.ArticleIDIn(event.ThreadsOf(refs)...), commentlike.CommentIDIn(event.CommentIDs(refs)...))
}

func countsOf(refs ...event.CommentRef) predicate.CommentLikeCount {
	return commentlikecount.And(commentlikecount.ArticleIDIn(event.ThreadsOf(refs)...), commentlikecount.IDIn(event.CommentIDs(refs)...))
}
