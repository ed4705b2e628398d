package walk

import (
	"context"

	"madang/internal/admin/verify"
	"madang/internal/events/jobs"
	"madang/internal/ids"
	"madang/internal/rpc"
)

// Erasure describes rows that a subgraph must drop when their user's account has ended.
type Erasure struct {
	What string
	ID   func(ids.ID) string
	// IsLeft reports whether a user has any.
	IsLeft func(context.Context, ids.ID) (bool, error)
	// Close keeps more from being added, and Chunk is the work of the job that erases them.
	Close func(context.Context, ids.ID) error
	Chunk jobs.Chunk[ids.ID]
}

// Check finds the ended accounts that still have such rows.
func (e Erasure) Check(peers *rpc.Client) verify.Check[ids.ID] {
	return verify.Check[ids.ID]{
		What: e.What, Stage: verify.Owned, Walk: DeletedUsers(peers),
		Compare: func(ctx context.Context, users []ids.ID) ([]verify.Suspect[ids.ID], error) {
			return verify.Gather(ctx, users, e.compare)
		},
		Repair: func(ctx context.Context, users []ids.ID) error { return verify.Each(ctx, users, e.finish) },
	}
}

func (e Erasure) compare(ctx context.Context, user ids.ID) ([]verify.Suspect[ids.ID], error) {
	if isLeft, err := e.IsLeft(ctx, user); !isLeft || err != nil {
		return nil, err
	}
	return []verify.Suspect[ids.ID]{verify.Differs(user, e.ID(user), "some", "none")}, nil
}

func (e Erasure) finish(ctx context.Context, user ids.ID) error {
	err := e.Close(ctx, user)
	for next := &user; next != nil && err == nil; {
		next, err = e.Chunk(ctx, user)
	}
	return err
}
