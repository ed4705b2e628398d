package account

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"slices"

	"madang/contract/event"
	"madang/contract/viewer"
	"madang/ent/accountdb"
	"madang/ent/accountdb/user"
	"madang/internal/batch"
	"madang/internal/fault"
	"madang/internal/store"
	"madang/internal/text"
	"madang/subgraphs/account/handle"
)

const (
	minPassword = 8
	maxPassword = 256
	// AdminHandle is that of the user whom every site starts with.
	AdminHandle = "admin"
)

// CheckPassword refuses a password that may not be set. field is the input that it came from.
func CheckPassword(field, password string) error {
	return text.Verbatim(field, password, minPassword, maxPassword)
}

// Application is what someone sends to sign up.
type Application struct {
	Handle, Password string
	Invite, Answer   *string
}

// SignUp creates a member and signs them in.
func (s *Service) SignUp(ctx context.Context, by viewer.Viewer, applied Application) (*SignedIn, error) {
	name, badHandle := handle.Parse(applied.Handle)
	code, badCode := text.Optional("invite", applied.Invite, maxPhrase)
	answer, badAnswer := text.Optional("answer", applied.Answer, maxPhrase)
	if err := cmp.Or(badHandle, CheckPassword("password", applied.Password), badCode, badAnswer); err != nil {
		return nil, err
	}
	current, err := s.currentChoices(ctx)
	if err != nil {
		return nil, err
	}
	if err := cmp.Or(s.refusePosing(ctx, name), current.checkAnswer(answer), s.admit(ctx, current.policy(), code)); err != nil {
		return nil, err
	}
	hash, err := s.passwords.Hash(ctx, applied.Password)
	if err != nil {
		return nil, err
	}
	return store.Write(ctx, s.db, func(tx *transaction) (*SignedIn, error) {
		if current.policy() == ByInvite {
			if err := s.useInvite(ctx, tx, code); err != nil {
				return nil, err
			}
		}
		row, err := insertUser(ctx, tx, newUser{name: name, passwordHash: hash, role: viewer.Member, onProbation: current.ReviewNewMembers})
		if err != nil {
			return nil, err
		}
		emitUser(tx, row.ID, event.UserCreated, row)
		return s.openSession(ctx, tx, by, row)
	})
}

// refusePosing passes a handle that somebody has, such as the first admin's, which then fails as any taken one does.
func (s *Service) refusePosing(ctx context.Context, name handle.Handle) error {
	if !name.PosesAsStaff() {
		return nil
	}
	if taken, err := s.db.Read.User.Query().Where(user.HandleKey(name.Key)).Exist(ctx); taken || err != nil {
		return err
	}
	return fault.BadInput(fault.Reserved, "handle", "could be mistaken for that of the site's staff")
}

func (c *choices) checkAnswer(typed string) error {
	if c.SignUpQuestion == "" || slices.Contains(batch.Map(c.SignUpAnswers, text.Fold), text.Fold(typed)) {
		return nil
	}
	return fault.BadInput(fault.WrongAnswer, "answer", "is not one that this site accepts")
}

func (s *Service) admit(ctx context.Context, policy SignUpPolicy, code string) error {
	if policy == SignUpsOff {
		return fault.New(fault.SignUpClosed, "this site takes no new members")
	}
	if policy == ByInvite {
		return s.checkInvite(ctx, code)
	}
	return nil
}

type newUser struct {
	name         handle.Handle
	passwordHash string
	role         viewer.Role
	onProbation  bool
}

func insertUser(ctx context.Context, tx *transaction, u newUser) (*accountdb.User, error) {
	row, err := tx.DB.User.Create().SetID(tx.NewID()).SetHandle(u.name.Display).SetHandleKey(u.name.Key).
		SetPasswordHash(u.passwordHash).SetRole(string(u.role)).SetOnProbation(u.onProbation).SetDisplayName("").SetBio("").Save(ctx)
	isTaken := accountdb.IsConstraintError(err)
	if err == nil {
		isTaken, err = wasDeleted(ctx, tx.DB, u.name)
	}
	if isTaken {
		return nil, fault.New(fault.Taken, "the handle %q is taken", u.name.Display)
	}
	return row, err
}

// createFirstAdmin gives a new site someone to run it.
func (s *Service) createFirstAdmin(ctx context.Context, settings Settings) error {
	if exists, err := s.db.Read.User.Query().Exist(ctx); exists || err != nil {
		return err
	}
	password := cmp.Or(settings.AdminPassword, rand.Text())
	switch err := s.insertAdmin(ctx, password); {
	case fault.Is(err, fault.Conflict): // Another process was first.
	case err != nil:
		return fmt.Errorf("create the user %s: %w", AdminHandle, err)
	case settings.AdminPassword == "":
		settings.RevealPassword(AdminHandle, password)
	}
	return nil
}

func (s *Service) insertAdmin(ctx context.Context, password string) error {
	if err := CheckPassword("password", password); err != nil {
		return err
	}
	hash, err := s.passwords.Hash(ctx, password)
	if err != nil {
		return err
	}
	return store.Exec(ctx, s.db, func(tx *transaction) error {
		row, err := insertUser(ctx, tx, newUser{name: handle.Handle{Display: AdminHandle, Key: AdminHandle}, passwordHash: hash, role: viewer.Admin})
		if err == nil {
			emitUser(tx, operator, event.UserCreated, row)
		}
		return err
	})
}

func (s *Service) isUnused(ctx context.Context, _ struct{}) (bool, error) {
	users, err := s.db.Read.User.Query().Limit(2).IDs(ctx)
	return len(users) == 1, err
}
