package account

import (
	"cmp"
	"context"

	"madang/contract/viewer"
	"madang/ent/accountdb"
	"madang/ent/accountdb/user"
	"madang/internal/mail"
	"madang/internal/store"
)

// rememberLanguage keeps the request's language for the user's mail. It is no part of the profile, and so
// makes no new version.
func rememberLanguage(ctx context.Context, tx *transaction, by viewer.Viewer, row *accountdb.User) error {
	language := string(mail.LanguageOf(by.Languages))
	if language == "" || language == row.Language {
		return nil
	}
	return tx.DB.User.Update().Where(user.ID(row.ID)).SetLanguage(language).Exec(ctx)
}

// followLanguage notices a reader who has changed language since signing in. Its failure fails no query.
func (s *Service) followLanguage(ctx context.Context, by viewer.Viewer) {
	language := string(mail.LanguageOf(by.Languages))
	if s.mail == nil || language == "" || by.APIToken {
		return
	}
	row, err := s.db.Read.User.Query().Where(user.ID(by.User), user.LanguageNEQ(language)).Select(user.FieldLanguage).Only(ctx)
	if err == nil {
		err = store.Exec(ctx, s.db, func(tx *transaction) error { return rememberLanguage(ctx, tx, by, row) })
	}
	if accountdb.MaskNotFound(err) != nil {
		s.log.DebugContext(ctx, "a reader's language was not saved", "error", err)
	}
}

// mailLanguage falls back on the site's language for a reader whose own is not known.
func (c *choices) mailLanguage(readers string) mail.Language {
	return cmp.Or(mail.LanguageOf(readers), mail.LanguageOf(c.Language), mail.English)
}
