package account

import (
	"context"

	"madang/contract/event"
	"madang/contract/walk"
	"madang/ent/accountdb/deletion"
	"madang/graph"
	"madang/internal/admin/verify"
	"madang/internal/batch"
	"madang/internal/ids"
	"madang/internal/store"
)

// erasures finds the posts and likes of a deleted account that have come back, as after one database's restore.
func (s *Service) erasures() verify.Check[ids.ID] {
	return verify.Check[ids.ID]{
		What: "erasure of a deleted account", Stage: verify.Owned, Walk: walk.DeletedUsers(s.peers),
		Compare: s.findUnerased, Repair: s.eraseAgain,
	}
}

// findUnerased passes over the erasures that are still under way.
func (s *Service) findUnerased(ctx context.Context, users []ids.ID) ([]verify.Suspect[ids.ID], error) {
	finished, err := s.db.Read.Deletion.Query().Where(deletion.IDIn(users...), deletion.DueAtIsNil()).IDs(ctx)
	if err != nil {
		return nil, err
	}
	unerased, err := verify.Gather(ctx, finished, func(ctx context.Context, user ids.ID) ([]ids.ID, error) {
		if remains, err := s.hasRemains(ctx, user); !remains || err != nil {
			return nil, err
		}
		return []ids.ID{user}, nil
	})
	return batch.Map(unerased, func(user ids.ID) verify.Suspect[ids.ID] {
		return verify.Differs(user, graph.UserID(user), "posts or likes", "none")
	}), err
}

func (s *Service) eraseAgain(ctx context.Context, users []ids.ID) error {
	return store.Exec(ctx, s.db, func(tx *transaction) error {
		rows, err := tx.DB.Deletion.Query().Where(deletion.IDIn(users...)).All(ctx)
		if err != nil {
			return err
		}
		for _, row := range rows {
			tx.Emit(event.AccountDeleted.Event(0, event.Deletion{User: row.ID, DeletePosts: row.DeletesPosts}))
		}
		return tx.DB.Deletion.Update().Where(deletion.IDIn(users...)).SetSentAt(s.now()).SetDueAt(s.now()).Exec(ctx)
	})
}
