package account

import (
	"context"

	"madang/contract/call"
	"madang/contract/event"
	"madang/contract/upload"
	"madang/contract/viewer"
	"madang/ent/accountdb"
	"madang/ent/accountdb/user"
	"madang/graph"
	"madang/internal/batch"
	"madang/internal/fault"
	"madang/internal/ids"
	"madang/internal/store/sqldb"
	"madang/internal/text"
	"madang/subgraphs/account/handle"
)

// operator is the actor of a change that no user made.
const operator ids.ID = 0

// Users reads profiles through the cache, since every page shows its authors.
func (s *Service) Users(ctx context.Context, users []ids.ID) []batch.Result[event.User] {
	found := s.profiles.Get(ctx, users)
	for i, profile := range found {
		if profile.Value != nil && profile.Value.Deleted {
			found[i].Value = nil
		}
	}
	return found
}

// Self is the viewer's own profile, or nil for a guest.
func (s *Service) Self(ctx context.Context, by viewer.Viewer) (*event.User, error) {
	if by.IsGuest() {
		return nil, nil
	}
	s.followLanguage(ctx, by)
	return s.Users(ctx, []ids.ID{by.User})[0].Unpack()
}

// ByHandle finds a user, or returns nil.
func (s *Service) ByHandle(ctx context.Context, typed string) (*event.User, error) {
	row, err := s.findByHandle(ctx, typed)
	if row == nil {
		return nil, err
	}
	return userOf(row), nil
}

func (s *Service) findByHandle(ctx context.Context, typed string) (*accountdb.User, error) {
	name, malformed := handle.Parse(typed)
	if malformed != nil {
		// Text that could not be a handle names nobody, unless it is not text at all.
		return nil, text.CheckCharacters("handle", typed)
	}
	row, err := s.db.Read.User.Query().Where(user.HandleKey(name.Key)).Only(ctx)
	return row, accountdb.MaskNotFound(err)
}

// requireHandle finds the user whom an operator's command names.
func (s *Service) requireHandle(ctx context.Context, typed string) (*accountdb.User, error) {
	row, err := s.findByHandle(ctx, typed)
	if row == nil && err == nil {
		return nil, fault.New(fault.NoUser, "no user has the handle %q", typed)
	}
	return row, err
}

func (s *Service) userExists(ctx context.Context, id ids.ID) (bool, error) {
	found, err := s.Users(ctx, []ids.ID{id})[0].Unpack()
	return found != nil, err
}

func (s *Service) loadUsers(ctx context.Context, users []ids.ID) ([]*event.User, error) {
	rows, err := s.db.Read.User.Query().Where(user.IDIn(users...)).All(ctx)
	return batch.Align(users, rows, func(row *accountdb.User) (ids.ID, event.User) { return row.ID, *userOf(row) }), err
}

func (s *Service) cacheUser(ctx context.Context, changed event.UserChange) error {
	_, err := s.profiles.Put(ctx, changed.ID, &changed.User)
	return err
}

func lockUser(ctx context.Context, tx *transaction, id ids.ID) (*accountdb.User, error) {
	row, err := tx.DB.User.Query().Where(user.ID(id), sqldb.ForUpdate).Only(ctx)
	if accountdb.IsNotFound(err) {
		return nil, call.ErrNoUser
	}
	return row, err
}

// saveNextVersion saves an update as the user's next version.
func saveNextVersion(ctx context.Context, tx *transaction, actor ids.ID, action event.UserAction, update *accountdb.UserUpdateOne) (*event.User, error) {
	row, err := update.AddVersion(1).Save(ctx)
	if err != nil {
		return nil, err
	}
	emitUser(tx, actor, action, row)
	return userOf(row), nil
}

func emitUser(tx *transaction, actor ids.ID, action event.UserAction, row *accountdb.User) {
	tx.Emit(event.UserChanged.Event(0, event.UserChange{User: *userOf(row), Actor: actor, Action: action}))
}

func userOf(row *accountdb.User) *event.User {
	return &event.User{
		ID: row.ID, Version: row.Version, Handle: row.Handle, DisplayName: row.DisplayName,
		Bio: row.Bio, Avatar: upload.Name(row.Avatar), Role: viewer.Role(row.Role), Banned: row.Banned,
		BannedUntil: graph.Optional(instantOrZero(row.BannedUntil)), BanReason: row.BanReason, ProfileHidden: row.ProfileHidden,
		CreatedAt: row.CreatedAt,
	}
}
