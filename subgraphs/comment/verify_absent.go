package comment

import (
	"cmp"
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
	"madang/subgraphs/comment/path"
)

// stretchLength is how many rows one query looks through for the few that are not live.
const stretchLength = 5000

// absences is the one definition of what a thread leaves out. The counts of replies and blocks depend on it.
func (s *Service) absences() verify.Table[event.CommentRef, bool] {
	return verify.Table[event.CommentRef, bool]{
		What: "comment's absence from its thread", Stage: verify.Owned, ID: graph.CommentID,
		Walk: verify.Stretches(func(ctx context.Context, after ids.ID) ([]event.CommentRef, ids.ID, error) {
			return s.stretch(ctx, after, comment.Or(comment.Deleted(true), comment.Withheld(true), comment.Absent(true)))
		}),
		Want: s.wantedAbsences, Have: s.storedAbsences, Store: s.storeAbsences,
	}
}

func (s *Service) scanHeld(ctx context.Context, after ids.ID) (held call.HeldComments, err error) {
	held.Comments, held.Next, err = s.stretch(ctx, after, comment.And(comment.Held(true), comment.Deleted(false)))
	return held, err
}

// stretch returns those that match among the rows after an ID, and where the next stretch begins.
func (s *Service) stretch(ctx context.Context, after ids.ID, matching predicate.Comment) (refs []event.CommentRef, next ids.ID, err error) {
	next, err = s.db.Read.Comment.Query().Where(comment.IDGT(after)).Order(comment.ByID()).Offset(stretchLength - 1).FirstID(ctx)
	if commentdb.MaskNotFound(err) != nil {
		return nil, 0, err
	}
	rows, err := s.db.Read.Comment.Query().Where(comment.IDGT(after), comment.IDLTE(cmp.Or(next, ids.Max)), matching).Select(comment.FieldArticleID).All(ctx)
	return batch.Map(rows, refOf), next, err
}

func (s *Service) wantedAbsences(ctx context.Context, refs []event.CommentRef) ([]bool, error) {
	rows, err := s.db.Read.Comment.Query().Where(matchingRefs(refs)).Select(allButBody...).All(ctx)
	absent := map[event.CommentRef]bool{}
	for _, row := range rows {
		if !stateOf(row).IsListed() && err == nil {
			var hasLiveReply bool
			// ent's form of these conditions keeps the database on the index of paths.
			hasLiveReply, err = inThread(s.db.Read, row.ArticleID).
				Where(comment.PathGT(row.Path), comment.PathLT(string(path.Path(row.Path).End())), comment.Deleted(false), comment.Withheld(false)).Exist(ctx)
			absent[refOf(row)] = !hasLiveReply
		}
	}
	return batch.Map(refs, func(ref event.CommentRef) bool { return absent[ref] }), err
}

func (s *Service) storedAbsences(ctx context.Context, refs []event.CommentRef) ([]bool, error) {
	rows, err := s.db.Read.Comment.Query().Where(matchingRefs(refs)).Select(comment.FieldArticleID, comment.FieldAbsent).All(ctx)
	return verify.Values(refs, rows, func(row *commentdb.Comment) (event.CommentRef, bool) { return refOf(row), row.Absent }), err
}

func (s *Service) storeAbsences(ctx context.Context, changes []verify.Change[event.CommentRef, bool]) error {
	type change = verify.Change[event.CommentRef, bool]
	for _, alike := range batch.Group(changes, func(c change) bool { return c.Want }) {
		refs := batch.Map(alike, func(c change) event.CommentRef { return c.Key })
		if err := s.db.Autocommit.Comment.Update().Where(matchingRefs(refs)).SetAbsent(alike[0].Want).Exec(ctx); err != nil {
			return err
		}
	}
	return nil
}
