package account

import (
	"cmp"
	"context"
	"crypto/rand"
	"regexp"
	"strings"
	"time"

	"entgo.io/ent/dialect/sql"

	"madang/contract/event"
	"madang/contract/viewer"
	"madang/ent/accountdb"
	"madang/ent/accountdb/invite"
	"madang/ent/accountdb/predicate"
	"madang/graph"
	"madang/internal/batch"
	"madang/internal/fault"
	"madang/internal/ids"
	"madang/internal/store"
	"madang/internal/store/sqldb"
	"madang/internal/text"
)

const (
	maxInviteUses = 1000
	maxInviteDays = 365
	listedInvites = 100
)

var (
	codePattern = regexp.MustCompile(`^[A-Z0-9]{16,64}$`)

	errInviteNeeded = fault.New(fault.InviteNeeded, "signing up needs an invite that has not expired or been used up")
	errNoInvite     = fault.New(fault.NoInvite, "there is no such invite")
)

// Invite is a code that lets people sign up.
type Invite struct {
	Code      string
	UsesLeft  int
	ExpiresAt time.Time
	// Creator is set only in a list.
	Creator *event.User
}

func inviteOf(row *accountdb.Invite) *Invite {
	return &Invite{Code: row.Code, UsesLeft: row.UsesLeft, ExpiresAt: row.ExpiresAt}
}

// CreateInvite makes a code that serves some sign-ups within some days.
func (s *Service) CreateInvite(ctx context.Context, by viewer.Viewer, uses, days int) (*Invite, error) {
	badUses, badDays := graph.CheckRange("uses", uses, maxInviteUses), graph.CheckRange("days", days, maxInviteDays)
	if err := cmp.Or(by.MustSignIn(), badUses, badDays, by.MayModerate()); err != nil {
		return nil, err
	}
	return store.Write(ctx, s.db, func(tx *transaction) (*Invite, error) {
		row, err := tx.DB.Invite.Create().SetID(tx.NewID()).SetCode(rand.Text()).SetCreatorID(by.User).
			SetUsesLeft(uses).SetExpiresAt(s.now().Add(time.Duration(days) * 24 * time.Hour)).Save(ctx)
		return graph.Present(row, err, inviteOf)
	})
}

// RevokeInvite makes an invite expire now. It checks rights before existence, so that nobody else can use it to try codes.
func (s *Service) RevokeInvite(ctx context.Context, by viewer.Viewer, code string) (*Invite, error) {
	if err := cmp.Or(by.MustSignIn(), text.CheckCharacters("code", code), by.MayModerate()); err != nil {
		return nil, err
	}
	return store.Write(ctx, s.db, func(tx *transaction) (*Invite, error) {
		row, err := tx.DB.Invite.Query().Where(hasCode(code), sqldb.ForUpdate).Only(ctx)
		if accountdb.IsNotFound(err) {
			return nil, errNoInvite
		}
		if err == nil && row.ExpiresAt.After(s.now()) {
			// With no uses left, it is over also for a process whose clock is behind.
			row, err = row.Update().SetUsesLeft(0).SetExpiresAt(s.now()).Save(ctx)
		}
		return graph.Present(row, err, inviteOf)
	})
}

// Invites lists the newest that can still be used.
func (s *Service) Invites(ctx context.Context, by viewer.Viewer) ([]*Invite, error) {
	if err := cmp.Or(by.MustSignIn(), by.MayModerate()); err != nil {
		return nil, err
	}
	rows, err := s.db.Read.Invite.Query().Where(s.isUsable()).Order(invite.ByID(sql.OrderDesc())).Limit(listedInvites).All(ctx)
	if err != nil {
		return nil, err
	}
	invites := batch.Map(rows, inviteOf)
	for i, creator := range s.Users(ctx, batch.Map(rows, func(row *accountdb.Invite) ids.ID { return row.CreatorID })) {
		if invites[i].Creator, err = creator.Unpack(); err != nil {
			return nil, err
		}
	}
	return invites, nil
}

// hasCode forgives what copying a code by hand does to it. Text that is no code matches nothing.
func hasCode(typed string) predicate.Invite {
	if code := strings.ToUpper(strings.TrimSpace(typed)); codePattern.MatchString(code) {
		return invite.Code(code)
	}
	return invite.CodeIn()
}

func (s *Service) isUsable() predicate.Invite {
	return invite.And(invite.UsesLeftGT(0), invite.ExpiresAtGT(s.now()))
}

// checkInvite spares the site the hash of a password that could not be used.
func (s *Service) checkInvite(ctx context.Context, code string) error {
	usable, err := s.db.Read.Invite.Query().Where(hasCode(code), s.isUsable()).Exist(ctx)
	if err == nil && !usable {
		return errInviteNeeded
	}
	return err
}

// useInvite tests and counts in one statement, so that sign-ups that race cannot share the last use.
func (s *Service) useInvite(ctx context.Context, tx *transaction, code string) error {
	used, err := tx.DB.Invite.Update().Where(hasCode(code), s.isUsable()).AddUsesLeft(-1).Save(ctx)
	if err == nil && used == 0 {
		return errInviteNeeded
	}
	return err
}

func (s *Service) sweepInvites(ctx context.Context) (more bool, err error) {
	return false, store.Drain(ctx, s.db, func(tx *transaction, limit int) (int, error) {
		expired, err := tx.DB.Invite.Query().Where(invite.ExpiresAtLTE(s.now())).Limit(limit).IDs(ctx)
		if len(expired) > 0 && err == nil {
			_, err = tx.DB.Invite.Delete().Where(invite.IDIn(expired...)).Exec(ctx)
		}
		return len(expired), err
	})
}
