package account

import (
	"cmp"
	"context"

	"github.com/99designs/gqlgen/graphql"

	"madang/contract/event"
	"madang/contract/viewer"
	"madang/ent/accountdb/session"
	"madang/graph"
	"madang/internal/fault"
	"madang/internal/store"
	"madang/internal/text"
)

// The limits on a profile, in characters.
const (
	MaxDisplayName = 50
	MaxBio         = 500
)

var errWrongPassword = fault.BadInput(fault.WrongPassword, "currentPassword", "is wrong")

// ProfileUpdate holds the fields to change.
type ProfileUpdate struct {
	DisplayName graphql.Omittable[*string]
	Bio         graphql.Omittable[*string]
	AvatarURL   graphql.Omittable[*string]
}

// UpdateProfile changes the viewer's own profile.
func (s *Service) UpdateProfile(ctx context.Context, by viewer.Viewer, update ProfileUpdate) (*event.User, error) {
	name, badName := graph.PatchText("displayName", update.DisplayName, MaxDisplayName)
	if badName == nil && update.DisplayName.Value() != nil && *name == "" {
		badName = fault.BadInput(fault.Blank, "displayName", "must not be blank; remove it to go back to the handle")
	}
	bio, badBio := graph.PatchText("bio", update.Bio, MaxBio)
	avatar, badAvatar := patchAvatar(by, update.AvatarURL)
	if err := cmp.Or(by.MustSignIn(), badName, badBio, badAvatar, by.MayWrite()); err != nil {
		return nil, err
	}
	return store.Write(ctx, s.db, func(tx *transaction) (*event.User, error) {
		profile := tx.DB.User.UpdateOneID(by.User).SetNillableDisplayName(name).SetNillableBio(bio).SetNillableAvatar(avatar)
		return saveNextVersion(ctx, tx, by.User, event.UserProfileSet, profile)
	})
}

// ChangePassword replaces the viewer's password, and ends their links and other sign-ins. API tokens stay.
func (s *Service) ChangePassword(ctx context.Context, by viewer.Viewer, current, replacement string) (*event.User, error) {
	badCurrent := text.Verbatim("currentPassword", current, 0, maxPassword)
	if err := cmp.Or(by.MustSignIn(), badCurrent, CheckPassword("newPassword", replacement)); err != nil {
		return nil, err
	}
	row, err := s.db.Read.User.Get(ctx, by.User)
	if err != nil {
		return nil, err
	}
	if err := s.matchPassword(ctx, row, current, errWrongPassword); err != nil {
		return nil, err
	}
	hash, err := s.passwords.Hash(ctx, replacement)
	if err != nil {
		return nil, err
	}
	return store.Write(ctx, s.db, func(tx *transaction) (*event.User, error) {
		locked, err := lockVerified(ctx, tx, row, errWrongPassword)
		if err != nil {
			return nil, err
		}
		if err := endSessions(ctx, tx, session.UserID(by.User), session.IDNEQ(by.Session), session.APIToken(false)); err != nil {
			return nil, err
		}
		if err := endLinks(ctx, tx, by.User); err != nil {
			return nil, err
		}
		return saveNextVersion(ctx, tx, by.User, event.UserPasswordSet, locked.Update().SetPasswordHash(hash))
	})
}
