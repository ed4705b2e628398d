package article

import (
	"cmp"
	"context"

	"madang/contract/call"
	"madang/contract/event"
	"madang/contract/viewer"
	"madang/ent/articledb"
	"madang/internal/ids"
)

// Move takes an article to another board. Its ID, and so all that refers to it, stays as it is.
func (s *Service) Move(ctx context.Context, by viewer.Viewer, ref event.ArticleRef, to ids.ID) (*Saved, error) {
	if err := by.MustSignIn(); err != nil {
		return nil, err
	}
	state, missing := call.RequireArticle(ctx, s.checkArticle, by, ref)
	target, noBoard := s.requireBoard(ctx, by, to)
	if err := cmp.Or(missing, noBoard, by.MayModerate()); err != nil {
		return nil, err
	}
	from := state.CurrentBoard()
	if from == to {
		return s.reload(ctx, ref, state.Pinned)
	}
	if err := call.RefuseIfArchived(target.Archived); err != nil {
		return nil, err
	}
	// Pins are on another shard. In this order, a crash can cost a pin, but leaves none behind.
	if state.Pinned {
		if err := s.changePins(ctx, by, from, nil, unpin(ref)); err != nil {
			return nil, err
		}
	}
	moved, err := s.alterOne(ctx, by, ref, event.StaffAction{Kind: event.Move, Board: to}, moveTo(to))
	if err != nil {
		return nil, err
	}
	// A delete of the board closes it and then looks for articles, so one of us sees the other.
	if closed, err := s.isClosed(ctx, to); closed || err != nil {
		if err == nil {
			_, err = s.alterOne(ctx, by, ref, event.StaffAction{Kind: event.Move, Board: from}, moveTo(from))
		}
		return nil, cmp.Or(err, call.ErrNoBoard)
	}
	return savedOf(moved, false)
}

func moveTo(board ids.ID) alteration {
	return func(row *articledb.Article) {
		row.MovedTo = board
		if board == row.BoardID {
			row.MovedTo = 0
		}
	}
}
