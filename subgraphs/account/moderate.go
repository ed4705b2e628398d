package account

import (
	"context"

	"madang/contract/event"
	"madang/contract/viewer"
	"madang/ent/accountdb"
	"madang/ent/accountdb/user"
	"madang/internal/fault"
	"madang/internal/ids"
	"madang/internal/store"
	"madang/internal/store/sqldb"
)

// SetRole changes a user's role, but never leaves the site without an admin.
func (s *Service) SetRole(ctx context.Context, by viewer.Viewer, id ids.ID, role viewer.Role) (*event.User, error) {
	return s.moderate(ctx, by, id, func(tx *transaction, target *accountdb.User) (*event.User, error) {
		if err := by.MayAdminister(); err != nil || target.Role == string(role) {
			return userOf(target), err
		}
		if target.Role == string(viewer.Admin) {
			if err := requireOtherAdmin(ctx, tx, id); err != nil {
				return nil, err
			}
		}
		return saveNextVersion(ctx, tx, by.User, event.UserRoleSet, target.Update().SetRole(string(role)))
	})
}

// SetBanned bans a user of a lower role, or lifts the ban.
func (s *Service) SetBanned(ctx context.Context, by viewer.Viewer, id ids.ID, banned bool) (*event.User, error) {
	return s.moderate(ctx, by, id, func(tx *transaction, target *accountdb.User) (*event.User, error) {
		if !by.Role.Outranks(viewer.Role(target.Role)) {
			return nil, fault.New(fault.RoleTooLow, "only someone of a higher role may ban this user or lift the ban")
		}
		if err := by.MayWrite(); err != nil || target.Banned == banned {
			return userOf(target), err
		}
		return saveNextVersion(ctx, tx, by.User, event.UserBannedSet, target.Update().SetBanned(banned))
	})
}

func (s *Service) moderate(ctx context.Context, by viewer.Viewer, id ids.ID, change func(*transaction, *accountdb.User) (*event.User, error)) (*event.User, error) {
	if err := by.MustSignIn(); err != nil {
		return nil, err
	}
	return store.Write(ctx, s.db, func(tx *transaction) (*event.User, error) {
		target, err := lockUser(ctx, tx, id)
		if err != nil {
			return nil, err
		}
		return change(tx, target)
	})
}

// requireOtherAdmin fails unless the site has another admin. It locks the one that it finds, so that two
// admins who demote each other at once cannot both succeed.
func requireOtherAdmin(ctx context.Context, tx *transaction, besides ids.ID) error {
	exists, err := tx.DB.User.Query().
		Where(user.Role(string(viewer.Admin)), user.Banned(false), user.IDNEQ(besides), sqldb.ForUpdate).Exist(ctx)
	if err == nil && !exists {
		return fault.New(fault.LastAdmin, "the last admin cannot be demoted")
	}
	return err
}
