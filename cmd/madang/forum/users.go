package forum

import (
	"cmp"
	"context"
	"strings"
	"time"

	"madang/cmd/madang/forum/markup"
	"madang/contract/viewer"
	"madang/internal/admin/archive"
	"madang/internal/mail"
	"madang/subgraphs/account"
	"madang/subgraphs/account/password"
)

func (u User) stage(f *Forum) []insert {
	c := cleaner{f, u.Origin}
	u.Role, u.Handle = cmp.Or(u.Role, viewer.Member), c.trimmed(u.Handle)
	var at any
	if u.CreatedAt.After(archive.EarliestTime) { // Many forums write 1970 for a time that they do not know.
		at = c.time(u.CreatedAt)
	}
	return []insert{{`INSERT INTO users VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`, []any{
		u.File, u.Line, u.ID, at, u.Handle, keyOf(u.Handle, u.Role), c.short(u.DisplayName, account.MaxDisplayName),
		c.email(u.Email), c.passwordHash(u.PasswordHash), string(u.Role), u.Banned, c.short(u.Bio, account.MaxBio),
	}}}
}

func (c cleaner) email(typed string) string {
	if typed = strings.TrimSpace(typed); typed == "" {
		return ""
	}
	address, err := mail.ParseAddress(typed)
	if err != nil {
		c.note(badEmail, "%.60q", typed)
	}
	return address
}

func (c cleaner) passwordHash(hash string) string {
	if hash = strings.TrimSpace(hash); hash == "" || password.IsBearable(hash) {
		return hash
	}
	c.note(unknownHash, "")
	return ""
}

// dateUsers takes a user's first post for when they joined, if the forum does not say.
func (f *Forum) dateUsers(ctx context.Context) error {
	if undated, err := f.db.Get(`SELECT 1 FROM users WHERE at IS NULL LIMIT 1`, nil, new(int)); !undated {
		return err
	}
	err := f.db.Run(ctx, `
		UPDATE users SET at = first FROM (
			SELECT author, min(at) AS first FROM (SELECT author, at FROM articles UNION ALL SELECT author, at FROM comments) GROUP BY author
		) WHERE key = author AND at IS NULL`)
	if err != nil {
		return err
	}
	return f.db.Run(ctx, `UPDATE users SET at = ? WHERE at IS NULL`, f.options.Now.UnixMilli())
}

// loadUsers takes the oldest first, since that one keeps a handle or an address that several have.
func (f *Forum) loadUsers(ctx context.Context) error {
	if err := f.dateUsers(ctx); err != nil {
		return err
	}
	var u User
	var at int64
	var handleKey string
	err := f.db.Each(ctx, `SELECT * FROM users ORDER BY `+byAge,
		[]any{&u.File, &u.Line, &u.ID, &at, &u.Handle, &handleKey, &u.DisplayName, &u.Email, &u.PasswordHash, &u.Role, &u.Banned, &u.Bio},
		func() error {
			u.CreatedAt = time.UnixMilli(at)
			return f.loadUser(u, handleKey)
		})
	if err != nil {
		return err
	}
	f.Report.Users++
	return f.take(&account.UserRecord{
		ID: f.newID(), Version: 1, Handle: account.AdminHandle, Role: viewer.Admin, PasswordHash: cmp.Or(f.options.AdminPasswordHash, password.Decoy),
	})
}

func (f *Forum) loadUser(u User, handleKey string) (err error) {
	f.advance()
	f.Report.Users++
	id := f.ids.next(u.CreatedAt)
	record := &account.UserRecord{
		ID: id, CreatedAt: ownTime(id, u.CreatedAt), Version: 1, Role: u.Role, PasswordHash: cmp.Or(u.PasswordHash, password.Decoy),
		DisplayName: u.DisplayName, Bio: u.Bio,
	}
	if record.Handle, err = f.handleFor(u, handleKey); err != nil {
		return err
	}
	if record.Handle != u.Handle {
		f.Report.Note(changedHandle, u.Origin, "%.60q is now %s", u.Handle, record.Handle)
		record.DisplayName, _ = markup.Cut(cmp.Or(u.DisplayName, u.Handle), account.MaxDisplayName)
	}
	if err := cmp.Or(f.take(record), f.db.Exec(`INSERT INTO user_ids VALUES (?, ?)`, u.ID, int64(id))); err != nil {
		return err
	}
	if u.Banned {
		if err := f.take(&account.BanRecord{ID: id, User: id}); err != nil {
			return err
		}
	}
	if u.Email == "" {
		return nil
	}
	switch uses, err := f.claim("email", account.EmailKey(u.Email)); {
	case err != nil:
		return err
	case uses > 1:
		f.Report.Note(repeatedEmail, u.Origin, "%s", u.Email)
		return nil
	}
	return f.take(&account.EmailRecord{User: id, Address: u.Email})
}
