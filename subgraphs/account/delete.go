package account

import (
	"context"
	"math"
	"slices"

	"madang/contract/call"
	"madang/contract/event"
	"madang/contract/viewer"
	"madang/ent/accountdb"
	"madang/ent/accountdb/ban"
	"madang/ent/accountdb/deletion"
	"madang/ent/accountdb/invite"
	"madang/ent/accountdb/user"
	"madang/internal/ids"
	"madang/internal/store"
	"madang/subgraphs/account/handle"
)

// Delete ends the viewer's account, and erases what this subgraph has of it. The others follow (erasure.go).
func (s *Service) Delete(ctx context.Context, by viewer.Viewer, typedPassword string, deletePosts bool) error {
	verified, err := s.checkPassword(ctx, by, typedPassword)
	if err != nil {
		return err
	}
	return store.Exec(ctx, s.db, func(tx *transaction) error {
		row, err := lockVerified(ctx, tx, verified, errBadPassword)
		if err == nil && row.Role == string(viewer.Admin) {
			err = s.requireOtherAdmin(ctx, tx, row.ID)
		}
		if err == nil {
			err = eraseUser(ctx, tx, row.ID)
		}
		if err != nil {
			return err
		}
		tx.Emit(event.AccountDeleted.Event(0, event.Deletion{User: row.ID, DeletePosts: deletePosts}))
		now := s.now()
		return tx.DB.Deletion.Create().SetID(row.ID).SetHandleHash(hashToken(row.HandleKey)).SetDeletesPosts(deletePosts).
			SetEndedAt(now).SetSentAt(now).SetDueAt(now).Exec(ctx)
	})
}

func eraseUser(ctx context.Context, tx *transaction, id ids.ID) error {
	if err := eraseCredentials(ctx, tx, id); err != nil {
		return err
	}
	if _, err := tx.DB.Ban.Delete().Where(ban.UserID(id)).Exec(ctx); err != nil {
		return err
	}
	if _, err := tx.DB.Invite.Delete().Where(invite.CreatorID(id)).Exec(ctx); err != nil {
		return err
	}
	tx.Emit(event.UserChanged.Event(0, event.UserChange{User: deletedUser(id)}))
	_, err := tx.DB.User.Delete().Where(user.ID(id)).Exec(ctx)
	return err
}

// deletedUser stands in the cache for an account that has ended. It outranks any late event with the profile.
func deletedUser(id ids.ID) event.User {
	return event.User{ID: id, Version: math.MaxInt32, Deleted: true}
}

// loadProfiles is loadUsers for the cache.
func (s *Service) loadProfiles(ctx context.Context, users []ids.ID) ([]*event.User, error) {
	found, err := s.loadUsers(ctx, users)
	if !slices.Contains(found, nil) || err != nil {
		return found, err
	}
	ended, err := s.db.Read.Deletion.Query().Where(deletion.IDIn(users...)).IDs(ctx)
	for i, id := range users {
		if slices.Contains(ended, id) {
			found[i] = new(deletedUser(id))
		}
	}
	return found, err
}

// wasDeleted must be asked after the handle's row is inserted. That insert waits for a deletion that is under way.
func wasDeleted(ctx context.Context, db *accountdb.Client, name handle.Handle) (bool, error) {
	return db.Deletion.Query().Where(deletion.HandleHash(hashToken(name.Key))).Exist(ctx)
}

func (s *Service) scanDeleted(ctx context.Context, scan call.Scan) ([]ids.ID, error) {
	return s.db.Read.Deletion.Query().Where(deletion.IDGT(scan.After)).Order(deletion.ByID()).Limit(scan.Limit).IDs(ctx)
}
