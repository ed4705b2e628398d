package browser

import (
	"encoding/json"
	"mime"
	"net/http"
	"strings"

	"madang/internal/fault"
)

const (
	cookieName = "madang_session"
	// cookieSeconds is as long as a session can last. The session's own end is what counts.
	cookieSeconds = 30 * 24 * 60 * 60
	maxBodyBytes  = 1 << 10
)

// Session is the handler for /session: POST trades a token for the cookie, and DELETE drops it. A POST
// that admit refuses gets 429.
func (g *Guard) Session(admit func(*http.Request) error) http.Handler {
	return g.cors.Handler(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cache-Control", "no-store")
		// Another site could otherwise sign its visitors in as a user of its choosing.
		if !g.admit(w, r) {
			return
		}
		switch r.Method {
		case http.MethodPost:
			if err := admit(r); err != nil {
				fault.WriteStatus(w, http.StatusTooManyRequests, err)
				return
			}
			g.open(w, r)
		case http.MethodDelete:
			setCookie(w, r, "", -1)
		default:
			w.Header().Set("Allow", "POST, DELETE")
			fault.WriteStatus(w, http.StatusMethodNotAllowed, fault.New(fault.InvalidRequest, "use POST or DELETE"))
		}
	}))
}

func (g *Guard) open(w http.ResponseWriter, r *http.Request) {
	body := struct{ Token string }{Token: Token(r.Header.Get("Authorization"))}
	if r.ContentLength != 0 {
		if mediaType, _, _ := mime.ParseMediaType(r.Header.Get("Content-Type")); mediaType != "application/json" {
			fault.WriteStatus(w, http.StatusUnsupportedMediaType, fault.New(fault.InvalidRequest, "the Content-Type must be application/json"))
			return
		}
		if json.NewDecoder(http.MaxBytesReader(w, r.Body, maxBodyBytes)).Decode(&body) != nil {
			fault.WriteStatus(w, http.StatusBadRequest, fault.Malformed("token", `token must come as {"token": "..."}, in %d bytes at most`, maxBodyBytes))
			return
		}
	}
	holder, err := g.identify(r.Context(), body.Token)
	switch {
	case err != nil:
		fault.WriteStatus(w, http.StatusServiceUnavailable, fault.Outage("sign-in", err))
	case holder.IsGuest():
		fault.WriteStatus(w, http.StatusUnauthorized, fault.New(fault.SessionEnded, "the token is unknown, ended or expired"))
	case holder.APIToken:
		fault.WriteStatus(w, http.StatusForbidden, holder.MayManageAccount())
	default:
		setCookie(w, r, body.Token, cookieSeconds)
	}
}

// HasSession reports whether a browser may be signed in. It asks nobody.
func HasSession(r *http.Request) bool {
	_, err := r.Cookie(cookieName)
	return err == nil
}

func setCookie(w http.ResponseWriter, r *http.Request, token string, seconds int) {
	http.SetCookie(w, &http.Cookie{
		Name: cookieName, Value: token, Path: "/", MaxAge: seconds, HttpOnly: true, SameSite: http.SameSiteLaxMode,
		// TLS ends at a proxy, so only these tell of it. Lying in them harms nobody but the liar.
		Secure: strings.HasPrefix(r.Header.Get("Origin"), "https://") || r.Header.Get("X-Forwarded-Proto") == "https",
	})
	w.WriteHeader(http.StatusNoContent)
}
