package comment

import (
	"context"

	"madang/contract/call"
	"madang/contract/event"
	"madang/ent/commentdb"
	"madang/ent/commentdb/comment"
	"madang/ent/commentdb/predicate"
	"madang/graph"
	"madang/internal/admin/verify"
	"madang/internal/batch"
	"madang/internal/ids"
)

// uncounted stands for a count that is not stored yet.
const uncounted = -1

func (s *Service) replyCounts() verify.Table[event.CommentRef, int] {
	all := verify.Keyset(func(row *commentdb.Comment) ids.ID { return row.ID }, func(ctx context.Context, after ids.ID) ([]*commentdb.Comment, error) {
		return s.scan(ctx, call.Scan{After: after, Limit: verify.PageSize})
	})
	answered := verify.Expand(all, func(row *commentdb.Comment) []event.CommentRef {
		if count, isKnown := knownReplies(row); isKnown && count == 0 && row.RepliesIssued == 0 {
			return nil
		}
		return []event.CommentRef{refOf(row)}
	})
	return verify.Table[event.CommentRef, int]{
		What: "reply count", Stage: verify.Owned, Backfill: true, Walk: answered, ID: graph.CommentID,
		Want: s.countedReplies, Have: s.storedReplies, Store: s.storeReplies,
	}
}

var replyColumns = []string{comment.FieldArticleID, comment.FieldRepliesIssued, comment.FieldReplies}

func (s *Service) scan(ctx context.Context, scan call.Scan) ([]*commentdb.Comment, error) {
	return s.db.Read.Comment.Query().Where(comment.IDGT(scan.After)).Order(comment.ByID()).Limit(scan.Limit).Select(replyColumns...).All(ctx)
}

func (s *Service) scanComments(ctx context.Context, scan call.Scan) ([]event.CommentRef, error) {
	rows, err := s.scan(ctx, scan)
	return batch.Map(rows, refOf), err
}

func (s *Service) countedReplies(ctx context.Context, refs []event.CommentRef) ([]int, error) {
	type group struct {
		Parent ids.ID `sql:"parent_id"`
		Count  int
	}
	var groups []group
	branches := event.ByThread(refs, func(article ids.ID, parents []ids.ID) predicate.Comment {
		return comment.And(comment.ArticleID(article), comment.ParentIDIn(parents...))
	})
	err := s.db.Read.Comment.Query().Where(comment.Or(branches...), comment.Absent(false)).
		GroupBy(comment.FieldParentID).Aggregate(commentdb.Count()).Scan(ctx, &groups)
	return verify.Values(event.CommentIDs(refs), groups, func(g group) (ids.ID, int) { return g.Parent, g.Count }), err
}

func (s *Service) storedReplies(ctx context.Context, refs []event.CommentRef) ([]int, error) {
	rows, err := s.db.Read.Comment.Query().Where(matchingRefs(refs)).Select(replyColumns...).All(ctx)
	return verify.Values(refs, rows, func(row *commentdb.Comment) (event.CommentRef, int) {
		count, isKnown := knownReplies(row)
		if !isKnown {
			count = uncounted
		}
		return refOf(row), count
	}), err
}

// storeReplies takes no thread's lock, so it leaves alone a count that a writer has changed since it was read.
func (s *Service) storeReplies(ctx context.Context, changes []verify.Change[event.CommentRef, int]) error {
	alike := map[[2]int][]event.CommentRef{}
	for _, c := range changes {
		alike[[2]int{c.Have, c.Want}] = append(alike[[2]int{c.Have, c.Want}], c.Key)
	}
	for counts, refs := range alike {
		unchanged := comment.Or(comment.RepliesIsNil(), comment.Replies(counts[0]))
		if err := s.db.Autocommit.Comment.Update().Where(matchingRefs(refs), unchanged).SetReplies(counts[1]).Exec(ctx); err != nil {
			return err
		}
	}
	return nil
}
