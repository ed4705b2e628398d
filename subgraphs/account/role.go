package account

import (
	"context"

	"madang/contract/call"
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
		if err := by.MayAdminister(); err != nil {
			return nil, err
		}
		return s.changeRole(ctx, tx, by.User, target, role)
	})
}

// assignRole is SetRole for the operator.
func (s *Service) assignRole(ctx context.Context, order call.RoleAssignment) (struct{}, error) {
	if !order.Role.Outranks("") {
		return struct{}{}, fault.Malformed("role", "the role must be MEMBER, MODERATOR or ADMIN")
	}
	row, err := s.requireHandle(ctx, order.Handle)
	if err != nil {
		return struct{}{}, err
	}
	return struct{}{}, store.Exec(ctx, s.db, func(tx *transaction) error {
		target, err := lockUser(ctx, tx, row.ID)
		if err == nil {
			_, err = s.changeRole(ctx, tx, operator, target, order.Role)
		}
		return err
	})
}

func (s *Service) changeRole(ctx context.Context, tx *transaction, actor ids.ID, locked *accountdb.User, role viewer.Role) (*event.User, error) {
	if locked.Role == string(role) {
		return userOf(locked), nil
	}
	if locked.Role == string(viewer.Admin) {
		if err := s.requireOtherAdmin(ctx, tx, locked.ID); err != nil {
			return nil, err
		}
	}
	// An admin may hold a link that was made while this user's role was lower.
	if role.Outranks(viewer.Role(locked.Role)) {
		if err := endLinksTo(ctx, tx, locked.ID, toReset); err != nil {
			return nil, err
		}
	}
	tx.Emit(event.StaffActed.Event(0, event.StaffAction{ID: tx.NewID(), Kind: event.SetRole, Actor: actor, User: locked.ID, Role: role}))
	return saveNextVersion(ctx, tx, actor, event.UserRoleSet, locked.Update().SetRole(string(role)))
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
func (s *Service) requireOtherAdmin(ctx context.Context, tx *transaction, besides ids.ID) error {
	exists, err := tx.DB.User.Query().
		Where(user.Role(string(viewer.Admin)), user.Not(s.isBanned()), user.IDNEQ(besides), sqldb.ForUpdate).Exist(ctx)
	if err == nil && !exists {
		return fault.New(fault.LastAdmin, "the last admin cannot be demoted or leave; make someone else an admin first")
	}
	return err
}
