package account

import (
	"cmp"
	"context"
	"errors"
	"regexp"
	"time"

	"entgo.io/ent/dialect"

	"madang/contract/upload"
	"madang/contract/viewer"
	"madang/ent/accountdb"
	"madang/ent/accountdb/ban"
	"madang/ent/accountdb/deletion"
	"madang/ent/accountdb/email"
	"madang/ent/accountdb/invite"
	"madang/ent/accountdb/session"
	"madang/ent/accountdb/site"
	"madang/ent/accountdb/user"
	"madang/internal/admin/archive"
	"madang/internal/ids"
	"madang/internal/mail"
	"madang/internal/text"
	"madang/subgraphs/account/handle"
	"madang/subgraphs/account/password"
)

// Archive is this subgraph's part of an archive.
var Archive = archive.Part{
	Records: []archive.Record{&UserRecord{}, &SessionRecord{}, &EmailRecord{}, &BanRecord{}, &InviteRecord{}, &SiteRecord{}, &DeletionRecord{}},
	Tables:  []string{user.Table, session.Table, email.Table, ban.Table, invite.Table, site.Table, deletion.Table},
	Owns:    map[string][]string{"user": {user.Table, deletion.Table}},
	References: map[string]archive.References{
		session.Table: {session.FieldUserID: "user"},
		email.Table:   {email.FieldID: "user"},
		ban.Table:     {ban.FieldUserID: "user"},
		invite.Table:  {invite.FieldCreatorID: "user"},
	},
	IsUnused: hasOnlyFirstAdmin,
	Export:   exportRecords,
	Import:   importRecords,
}

// UserRecord is a user in an archive.
type UserRecord struct {
	ID           ids.ID      `json:"id"`
	Version      int         `json:"version"`
	Handle       string      `json:"handle"`
	PasswordHash string      `json:"passwordHash"`
	Role         viewer.Role `json:"role"`
	DisplayName  string      `json:"displayName,omitempty"`
	Bio          string      `json:"bio,omitempty"`
	Avatar       upload.Name `json:"avatar,omitempty"`
	OnProbation  bool        `json:"onProbation,omitempty"`
	Language     string      `json:"language,omitempty"`
	// CreatedAt overrides the time in the ID.
	CreatedAt *time.Time `json:"createdAt,omitempty"`
	// Banned stands for a ban with no end. An export writes a BanRecord in its place.
	Banned bool `json:"banned,omitempty"`
}

// RecordType implements archive.Record.
func (*UserRecord) RecordType() string { return "user" }

// RowID implements archive.Record.
func (r *UserRecord) RowID() ids.ID { return r.ID }

// SessionRecord is a sign-in or an API token in an archive.
type SessionRecord struct {
	ID        ids.ID    `json:"id"`
	User      ids.ID    `json:"user"`
	TokenHash string    `json:"tokenHash"`
	ExpiresAt time.Time `json:"expiresAt"`
	Name      string    `json:"name,omitempty"`
	APIToken  bool      `json:"apiToken,omitempty"`
	ReadOnly  bool      `json:"readOnly,omitempty"`
}

// RecordType implements archive.Record.
func (*SessionRecord) RecordType() string { return "session" }

// RowID implements archive.Record.
func (r *SessionRecord) RowID() ids.ID { return r.ID }

func hasOnlyFirstAdmin(ctx context.Context, driver dialect.Driver) (bool, error) {
	db := accountdb.Connect(driver)
	others, badUsers := db.User.Query().Where(user.HandleKeyNEQ(AdminHandle)).Exist(ctx)
	chosen, badSite := db.Site.Query().Where(site.RevisionNEQ(0)).Exist(ctx)
	return !others && !chosen, errors.Join(badUsers, badSite)
}

func exportRecords(ctx context.Context, driver dialect.Driver, to *archive.Writer) error {
	db := accountdb.Connect(driver)
	for _, export := range []func(context.Context, *accountdb.Client, *archive.Writer) error{exportUsers, exportSessions, exportEmails, exportBans, exportInvites, exportSite, exportDeletions} {
		if err := export(ctx, db, to); err != nil {
			return err
		}
	}
	return nil
}

func exportUsers(ctx context.Context, db *accountdb.Client, to *archive.Writer) error {
	return archive.Each(func(after *accountdb.User) ([]*accountdb.User, error) {
		return db.User.Query().Where(user.IDGT(after.ID), user.IDLTE(to.LastID)).Order(user.ByID()).Limit(archive.PageSize).All(ctx)
	}, func(row *accountdb.User) error {
		return to.Write(&UserRecord{
			ID: row.ID, Version: row.Version, Handle: row.Handle, PasswordHash: row.PasswordHash,
			Role: viewer.Role(row.Role), DisplayName: row.DisplayName, Bio: row.Bio, OnProbation: row.OnProbation,
			Language: row.Language, Avatar: upload.Name(row.Avatar), CreatedAt: archive.OptionalInstant(row.CreatedAt),
		})
	})
}

func exportSessions(ctx context.Context, db *accountdb.Client, to *archive.Writer) error {
	return archive.Each(func(after *accountdb.Session) ([]*accountdb.Session, error) {
		return db.Session.Query().Where(session.IDGT(after.ID), session.IDLTE(to.LastID)).Order(session.ByID()).Limit(archive.PageSize).All(ctx)
	}, func(row *accountdb.Session) error {
		return to.Write(&SessionRecord{
			ID: row.ID, User: row.UserID, TokenHash: row.TokenHash, ExpiresAt: archive.Instant(row.ExpiresAt),
			Name: row.Name, APIToken: row.APIToken, ReadOnly: row.ReadOnly,
		})
	})
}

func importRecords(_ context.Context, into *archive.Target) (archive.Loader, error) {
	users, sessions, emails := into.Table(user.Table), into.Table(session.Table), into.Table(email.Table)
	bans, invites, sites := into.Table(ban.Table), into.Table(invite.Table), into.Table(site.Table)
	deletions := into.Table(deletion.Table)
	return archive.Loader{Load: func(record archive.Record) error {
		switch r := record.(type) {
		case *UserRecord:
			name, badHandle := handle.Parse(r.Handle)
			if err := cmp.Or(badHandle, r.check(), checkImageName("avatar", r.Avatar)); err != nil {
				return err
			}
			users.Add(archive.Row{
				user.FieldID:           r.ID,
				user.FieldVersion:      r.Version,
				user.FieldHandle:       name.Display,
				user.FieldHandleKey:    name.Key,
				user.FieldPasswordHash: r.PasswordHash,
				user.FieldRole:         string(r.Role),
				user.FieldDisplayName:  r.DisplayName,
				user.FieldBio:          r.Bio,
				user.FieldAvatar:       string(r.Avatar),
				user.FieldOnProbation:  r.OnProbation,
				user.FieldLanguage:     r.Language,
				user.FieldCreatedAt:    archive.OptionalInstant(r.CreatedAt),
				// The end of the import sums up the bans.
				user.FieldBanned: false, user.FieldBannedUntil: nil, user.FieldBanReason: "", user.FieldProfileHidden: false,
			})
			if r.Banned {
				return (&BanRecord{ID: r.ID, User: r.ID}).addTo(bans)
			}
		case *EmailRecord:
			return r.addTo(emails)
		case *BanRecord:
			return r.addTo(bans)
		case *InviteRecord:
			return r.addTo(invites)
		case *DeletionRecord:
			return r.addTo(deletions)
		case *SiteRecord:
			return r.addTo(sites)
		case *SessionRecord:
			if err := r.check(); err != nil {
				return err
			}
			sessions.Add(archive.Row{
				session.FieldID:        r.ID,
				session.FieldUserID:    r.User,
				session.FieldTokenHash: r.TokenHash,
				session.FieldExpiresAt: archive.Instant(r.ExpiresAt),
				session.FieldName:      r.Name,
				session.FieldAPIToken:  r.APIToken,
				session.FieldReadOnly:  r.ReadOnly,
			})
		}
		return nil
	}}, nil
}

var tokenHashPattern = regexp.MustCompile(`^[0-9a-f]{64}$`)

func (r *UserRecord) check() error {
	switch {
	case !r.Role.Outranks(""):
		return errors.New("role must be MEMBER, MODERATOR or ADMIN")
	case r.Language != string(mail.LanguageOf(r.Language)):
		return errors.New("language must be en or ko")
	case !password.IsHash(r.PasswordHash):
		return errors.New("passwordHash must be one of argon2, bcrypt, phpass or Gnuboard, at a cost that a sign-in can bear")
	}
	return cmp.Or(archive.AtLeast("version", r.Version, 1), archive.CheckCreatedAt(r.CreatedAt),
		text.Verbatim("displayName", r.DisplayName, 0, MaxDisplayName), text.Verbatim("bio", r.Bio, 0, MaxBio))
}

func (r *SessionRecord) check() error {
	switch {
	case !tokenHashPattern.MatchString(r.TokenHash):
		return errors.New("tokenHash must be a SHA-256 hash in lower-case hexadecimal")
	case r.ExpiresAt.IsZero():
		return errors.New("expiresAt is missing")
	case r.ReadOnly && !r.APIToken:
		return errors.New("readOnly needs apiToken")
	}
	return text.Verbatim("name", r.Name, 0, maxSessionName)
}
