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
	"madang/ent/accountdb/site"
	"madang/ent/accountdb/user"
	"madang/internal/batch"
	"madang/internal/ids"
	"madang/internal/store"
	"madang/internal/store/sqldb"
)

const sessionLifetime = 30 * 24 * time.Hour

// SignedIn is a new sign-in. This is the only time that its token is known.
type SignedIn struct {
	Token     string
	ExpiresAt time.Time
	User      *event.User
}

func (s *Service) openSession(ctx context.Context, tx *transaction, by viewer.Viewer, row *accountdb.User) (*SignedIn, error) {
	if err := rememberLanguage(ctx, tx, by, row); err != nil {
		return nil, err
	}
	opened := &SignedIn{Token: rand.Text(), ExpiresAt: s.now().Add(sessionLifetime), User: userOf(row)}
	return opened, tx.DB.Session.Create().SetID(tx.NewID()).SetUserID(row.ID).SetName(signInName(by.UserAgent)).
		SetTokenHash(hashToken(opened.Token)).SetExpiresAt(opened.ExpiresAt).Exec(ctx)
}

// holder is a session, with what a viewer needs of its user and of the site's settings.
type holder struct {
	ID          ids.ID
	User        ids.ID `sql:"user_id"`
	TokenHash   string `sql:"token_hash"`
	APIToken    bool   `sql:"api_token"`
	ReadOnly    bool   `sql:"read_only"`
	Role        viewer.Role
	Banned      bool
	BannedUntil *time.Time `sql:"banned_until"`
	OnProbation bool       `sql:"on_probation"`
	// These are NULL, and so false, until the settings are first changed.
	ReviewsNewMembers bool `sql:"reviews_new_members"`
	ReviewsWords      bool `sql:"reviews_words"`
}

func joinHolder(query *sql.Selector) {
	users, sites := sql.Table(user.Table), sql.Table(site.Table)
	query.Join(users).On(query.C(session.FieldUserID), users.C(user.FieldID))
	query.LeftJoin(sites).OnP(sql.EQ(sites.C(site.FieldID), siteID))
	query.AppendSelect(users.Columns(user.FieldRole, user.FieldBanned, user.FieldBannedUntil, user.FieldOnProbation)...)
	query.AppendSelect(sites.Columns(site.FieldReviewsNewMembers, site.FieldReviewsWords)...)
}

func (h holder) viewerAt(now time.Time) viewer.Viewer {
	return viewer.Viewer{
		User: h.User, Session: h.ID, Role: h.Role, APIToken: h.APIToken, ReadOnly: h.ReadOnly,
		Banned:   event.User{Banned: h.Banned, BannedUntil: h.BannedUntil}.IsBannedAt(now),
		Screened: h.Role == viewer.Member && (h.ReviewsWords || h.ReviewsNewMembers && h.OnProbation),
	}
}

// findHolders finds who holds each token. It reads the database and not the cache, so that a ban, a
// sign-out or a new review word takes effect at once.
func (s *Service) findHolders(ctx context.Context, tokens []string) ([]viewer.Viewer, error) {
	var found []holder
	hashes, now := batch.Map(tokens, hashToken), s.now()
	err := s.db.Read.Session.Query().Where(session.TokenHashIn(hashes...), session.ExpiresAtGT(now), joinHolder).
		Select(session.FieldID, session.FieldUserID, session.FieldTokenHash, session.FieldAPIToken, session.FieldReadOnly).Scan(ctx, &found)
	holders := make(map[string]viewer.Viewer, len(found))
	for _, row := range found {
		holders[row.TokenHash] = row.viewerAt(now)
	}
	return batch.Map(hashes, func(hash string) viewer.Viewer { return holders[hash] }), err
}

// hashToken uses a plain, fast hash. Unlike a password, a token is 128 random bits or more, and cannot be guessed.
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
