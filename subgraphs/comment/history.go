package comment

import (
	"cmp"
	"context"
	"errors"

	"madang/contract/call"
	"madang/ent/commentdb/revision"
)

// history reads the comment before its revisions, so that an edit between the two loses no version.
func (s *Service) history(ctx context.Context, query call.HistoryQuery) (bodies []string, err error) {
	ref := query.Post.Comment()
	present, err := find(ctx, s.db.Read, ref)
	if errors.Is(err, call.ErrNoComment) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	earlier, err := s.db.Read.Revision.Query().Where(revisionsOf(ref)).Order(revision.ByVersion()).All(ctx)
	for i, version := range earlier {
		if query.Wants(version.WrittenAt, i == 0) {
			bodies = append(bodies, version.Body)
		}
	}
	if query.Wants(*cmp.Or(present.EditedAt, new(present.ID.TimeOr(present.CreatedAt))), len(earlier) == 0) {
		bodies = append(bodies, present.Body)
	}
	return bodies, err
}
