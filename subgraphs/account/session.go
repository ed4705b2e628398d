package account

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"time"

	"entgo.io/ent/dialect/sql"

	"madang/contract/event"
	"madang/contract/viewer"
	"madang/ent/accountdb"
	"madang/ent/accountdb/predicate"
	"madang/ent/accountdb/session"
	"madang/ent/accountdb/user"
	"madang/internal/batch"
	"madang/internal/ids"
	"madang/internal/store"
	"madang/internal/store/sqldb"
)

const sessionLifetime = 30 * 24 * time.Hour

// Session is a new sign-in. This is the only time that its token is known.
type Session struct {
	Token     string
	ExpiresAt time.Time
	User      *event.User
}

func (s *Service) openSession(ctx context.Context, tx *transaction, row *accountdb.User) (*Session, error) {
	opened := &Session{Token: rand.Text(), ExpiresAt: s.now().Add(sessionLifetime), User: userOf(row)}
	return opened, tx.DB.Session.Create().SetID(tx.NewID()).SetUserID(row.ID).
		SetTokenHash(hashToken(opened.Token)).SetExpiresAt(opened.ExpiresAt).Exec(ctx)
}

// findHolders finds who holds each token. It reads the database and not the cache, so that a ban or a
// sign-out takes effect at once.
func (s *Service) findHolders(ctx context.Context, tokens []string) ([]viewer.Viewer, error) {
	joinUser := func(query *sql.Selector) {
		users := sql.Table(user.Table)
		query.Join(users).On(query.C(session.FieldUserID), users.C(user.FieldID)).AppendSelect(users.C(user.FieldRole), users.C(user.FieldBanned))
	}
	var found []struct {
		ID        ids.ID
		User      ids.ID `sql:"user_id"`
		TokenHash string `sql:"token_hash"`
		Role      viewer.Role
		Banned    bool
	}
	hashes := batch.Map(tokens, hashToken)
	err := s.db.Read.Session.Query().Where(session.TokenHashIn(hashes...), session.ExpiresAtGT(s.now()), joinUser).
		Select(session.FieldID, session.FieldUserID, session.FieldTokenHash).Scan(ctx, &found)
	holders := make(map[string]viewer.Viewer, len(found))
	for _, row := range found {
		holders[row.TokenHash] = viewer.Viewer{User: row.User, Session: row.ID, Role: row.Role, Banned: row.Banned}
	}
	return batch.Map(hashes, func(hash string) viewer.Viewer { return holders[hash] }), err
}

// hashToken uses a plain, fast hash. Unlike a password, a token is 128 random bits and cannot be guessed.
func hashToken(token string) string {
	hash := sha256.Sum256([]byte(token))
	return hex.EncodeToString(hash[:])
}

func (s *Service) sweepSessions(ctx context.Context) (more bool, err error) {
	return false, store.Drain(ctx, s.db, func(tx *transaction, limit int) (int, error) {
		return deleteSessions(ctx, tx, limit, session.ExpiresAtLTE(s.now()))
	})
}

// endSessions deletes all that match in one transaction, however many a user has opened.
func endSessions(ctx context.Context, tx *transaction, which ...predicate.Session) error {
	return sqldb.Drain(func(limit int) (int, error) { return deleteSessions(ctx, tx, limit, which...) })
}

func deleteSessions(ctx context.Context, tx *transaction, limit int, which ...predicate.Session) (int, error) {
	found, err := tx.DB.Session.Query().Where(which...).Limit(limit).IDs(ctx)
	if len(found) == 0 || err != nil {
		return 0, err
	}
	// Report the number found. The number deleted is zero if these users have just signed out, and Drain
	// would then stop though more may be left.
	_, err = tx.DB.Session.Delete().Where(session.IDIn(found...)).Exec(ctx)
	return len(found), err
}
