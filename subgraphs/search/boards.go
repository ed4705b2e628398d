package search

import (
	"context"

	"madang/contract/call"
	"madang/contract/viewer"
	"madang/contract/visibility"
	"madang/contract/walk"
	"madang/internal/ids"
)

// restriction is a board that not everyone may read.
type restriction struct {
	Board   ids.ID              `json:"board"`
	Readers visibility.Audience `json:"readers"`
}

// closedTo lists the boards that the viewer may not read. The engine leaves those out, so that their posts take
// neither places in a ranking nor time. The list may lag, as each hit is judged again.
func (s *Service) closedTo(ctx context.Context, by viewer.Viewer) (closed []ids.ID, err error) {
	if visibility.Staff.Includes(by) {
		return nil, nil
	}
	restricted, err := s.restricted.One(ctx, struct{}{})
	if err != nil {
		return nil, err
	}
	for _, board := range *restricted {
		if !board.Readers.Includes(by) {
			closed = append(closed, board.Board)
		}
	}
	return closed, nil
}

func (s *Service) loadRestricted(ctx context.Context, _ []struct{}) ([]*[]restriction, error) {
	restricted := []restriction{} // Never nil: the cache takes a JSON null for "no such key".
	for after, more := "", true; more; more = after != "" {
		page, next, err := walk.Boards(s.peers)(ctx, after)
		if err != nil {
			return nil, err
		}
		boards, err := call.LoadBoards.Do(ctx, s.peers, page)
		if err != nil {
			return nil, err
		}
		for _, board := range boards {
			if board != nil && board.Readers != visibility.Everyone {
				restricted = append(restricted, restriction{Board: board.ID, Readers: board.Readers})
			}
		}
		after = next
	}
	return []*[]restriction{&restricted}, nil
}
