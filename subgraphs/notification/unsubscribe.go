package notification

import (
	"context"
	"crypto/subtle"
	_ "embed" // for the page
	"errors"
	"html/template"
	"net/http"

	"madang/ent/notificationdb"
	"madang/ent/notificationdb/inbox"
	"madang/internal/ids"
	"madang/internal/mail"
)

// Only a POST unsubscribes, as in RFC 8058, because programs that scan mail fetch every link in it.
const (
	unsubscribePath  = "/unsubscribe"
	askToUnsubscribe = "GET " + unsubscribePath
	doUnsubscribe    = "POST " + unsubscribePath
)

//go:embed unsubscribe.html
var unsubscribeSource string

var unsubscribePage = template.Must(template.New("unsubscribe").Parse(unsubscribeSource))

var errBadToken = errors.New("the token is no inbox's")

// unsubscribeToken never expires, since the link in an old mail must work too.
func unsubscribeToken(of *notificationdb.Inbox) string { return of.ID.String() + of.UnsubscribeKey }

// serveUnsubscribe needs no sign-in, and ignores who is signed in.
func (s *Service) serveUnsubscribe(w http.ResponseWriter, r *http.Request) {
	say := wordingOf(mail.LanguageOf(r.Header.Get("Accept-Language")))
	user, err := s.holderOf(r.Context(), r.URL.Query().Get("token"))
	if err == nil && r.Method == http.MethodPost {
		err = s.db.Autocommit.Inbox.Update().Where(inbox.ID(user)).SetMailedKinds("").Exec(r.Context())
	}
	status, message := http.StatusOK, say.Question
	switch {
	case errors.Is(err, errBadToken):
		status, message = http.StatusNotFound, say.BadLink
	case err != nil:
		s.log.WarnContext(r.Context(), "could not unsubscribe a user", "error", err)
		status, message = http.StatusServiceUnavailable, say.Retry
	case r.Method == http.MethodPost:
		message = say.Stopped
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Content-Security-Policy", "default-src 'none'; form-action 'self'; frame-ancestors 'none'")
	w.Header().Set("Cache-Control", "no-store")
	w.WriteHeader(status)
	_ = unsubscribePage.Execute(w, map[string]any{"Say": say, "Message": message, "Asks": message == say.Question}) // It fails only if the client has gone.
}

func (s *Service) holderOf(ctx context.Context, token string) (user ids.ID, err error) {
	if len(token) <= ids.Width || !ids.Split(token[:ids.Width], &user) {
		return 0, errBadToken
	}
	row, err := s.db.Read.Inbox.Get(ctx, user)
	if notificationdb.IsNotFound(err) || err == nil && subtle.ConstantTimeCompare([]byte(token), []byte(unsubscribeToken(row))) == 0 {
		return 0, errBadToken
	}
	return user, err
}
