package read

import (
	"context"

	"madang/contract/call"
	"madang/contract/event"
	"madang/contract/viewer"
	"madang/internal/ids"
)

// UserExists asks the owner before a reference to a user is handed out. A query that selects only the
// ID never reaches the owner, and would otherwise find a user who does not exist.
func (s *Service) UserExists(ctx context.Context, id ids.ID) (bool, error) {
	return call.UserExists.Do(ctx, s.peers, id)
}

// SeesComment does the same for a comment or its placeholder.
func (s *Service) SeesComment(ctx context.Context, by viewer.Viewer, ref event.CommentRef) (bool, error) {
	state, err := call.CheckComment.Do(ctx, s.peers, call.CommentQuery{By: by, Comment: ref})
	return state != nil, err
}
