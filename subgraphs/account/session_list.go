package account

import (
	"cmp"
	"context"
	"slices"
	"time"

	"entgo.io/ent/dialect/sql"
	"github.com/mileusna/useragent"

	"madang/contract/viewer"
	"madang/ent/accountdb"
	"madang/ent/accountdb/session"
	"madang/internal/batch"
	"madang/internal/fault"
	"madang/internal/ids"
	"madang/internal/store"
	"madang/internal/text"
)

const (
	maxListedSignIns = 100
	maxSessionName   = 100
)

// Session is a sign-in or an API token, as its user sees it.
type Session struct {
	ID                          ids.ID
	Name                        string
	APIToken, ReadOnly, Current bool
	// ExpiresAt is nil for an API token that lasts until it is ended.
	ExpiresAt *time.Time
}

func sessionOf(row *accountdb.Session, by viewer.Viewer) *Session {
	shown := &Session{ID: row.ID, Name: row.Name, APIToken: row.APIToken, ReadOnly: row.ReadOnly, Current: row.ID == by.Session}
	if row.ExpiresAt.Before(never) {
		shown.ExpiresAt = &row.ExpiresAt
	}
	return shown
}

// Sessions lists the viewer's, the newest first. However many sign-ins there are, they hide no API token.
func (s *Service) Sessions(ctx context.Context, by viewer.Viewer) ([]*Session, error) {
	if err := by.MustSignIn(); err != nil {
		return nil, err
	}
	live := s.db.Read.Session.Query().Where(session.UserID(by.User), session.ExpiresAtGT(s.now())).Order(session.ByID(sql.OrderDesc()))
	signIns, badSignIns := live.Clone().Where(session.APIToken(false)).Limit(maxListedSignIns).All(ctx)
	tokens, badTokens := live.Where(session.APIToken(true)).Limit(maxAPITokens).All(ctx)
	rows := slices.Concat(signIns, tokens)
	slices.SortFunc(rows, func(a, b *accountdb.Session) int { return cmp.Compare(b.ID, a.ID) })
	return batch.Map(rows, func(row *accountdb.Session) *Session { return sessionOf(row, by) }), cmp.Or(badSignIns, badTokens)
}

// EndSession ends one of the viewer's. Someone else's is as unknown as one that never was.
func (s *Service) EndSession(ctx context.Context, by viewer.Viewer, id ids.ID) error {
	if err := cmp.Or(by.MustSignIn(), by.MayManageAccount()); err != nil {
		return err
	}
	return store.Exec(ctx, s.db, func(tx *transaction) error {
		ended, err := tx.DB.Session.Delete().Where(session.ID(id), session.UserID(by.User)).Exec(ctx)
		if ended == 0 && err == nil {
			return fault.New(fault.NoSession, "you have no such sign-in or API token")
		}
		return err
	})
}

// signInName is such as "Firefox, Linux", or empty. The header itself is not kept.
func signInName(userAgent string) string {
	parsed := useragent.Parse(userAgent)
	// For a browser that it does not know, the library gives back the whole header.
	if parsed.Name == userAgent {
		return parsed.OS
	}
	name := parsed.Name
	if parsed.OS != "" {
		name += ", " + parsed.OS
	}
	if text.Body("name", name, maxSessionName) != nil {
		return parsed.OS
	}
	return name
}
