package e2e

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	st "madang/e2e/sitetest"
)

const (
	accountSignOut        = `mutation { signOut { user { handle } } }`
	accountChangePassword = `mutation($current: String!, $new: String!) { changePassword(currentPassword: $current, newPassword: $new) { user { id } } }`
	accountViewer         = `{ viewer { handle displayName bio role banned } }`
)

// sessionRefusal sends a mutation, because those always look the token up afresh.
func sessionRefusal(user *st.Client) string {
	return user.Refusal(accountUpdateProfile, st.Vars{"input": st.Vars{}})
}

func TestSignUpOpensASessionThatSignOutEnds(t *testing.T) {
	t.Parallel()
	site := st.Start(t)
	phone := site.SignUp("Alice")
	laptop := site.SignIn("alice")
	assert.JSONEq(t, `{"viewer":{"handle":"Alice","displayName":"Alice","bio":null,"role":"MEMBER","banned":false}}`, phone.Ask(accountViewer, nil).Raw)

	assert.Equal(t, "Alice", phone.Ask(accountSignOut, nil).Get("signOut.user.handle").Str)

	assert.JSONEq(t, `{"viewer":null}`, phone.Ask(accountViewer, nil).Raw)
	assert.Equal(t, "UNAUTHENTICATED", sessionRefusal(phone))
	assert.Empty(t, sessionRefusal(laptop))
}

func TestWrongPasswordAndUnknownHandleFailAlike(t *testing.T) {
	t.Parallel()
	guest := st.Start(t).Guest()
	unknown := guest.Send(st.SignIn, st.Vars{"handle": "nobody", "password": st.Password})
	assert.Equal(t, "UNAUTHENTICATED", unknown.Get("errors.0.extensions.code").Str)

	for _, wrong := range []string{"not the password", st.Password + " ", "", strings.Repeat("x", 257)} {
		assert.JSONEq(t, unknown.Raw, guest.Send(st.SignIn, st.Vars{"handle": "admin", "password": wrong}).Raw, wrong)
	}
	assert.JSONEq(t, unknown.Raw, guest.Send(st.SignIn, st.Vars{"handle": "no handle!", "password": st.Password}).Raw)
}

func TestSessionExpiresAfterThirtyDays(t *testing.T) {
	t.Parallel()
	site := st.Start(t)
	user, expiry := site.Guest(), site.Clock.Now().Add(30*24*time.Hour)
	session := user.Ask(`mutation($p: String!) { signIn(handle: "admin", password: $p) { token expiresAt } }`, st.Vars{"p": st.Password})
	user.Token = session.Get("signIn.token").Str
	assert.Equal(t, expiry.Format("2006-01-02T15:04:05.000Z"), session.Get("signIn.expiresAt").Str)

	site.Clock.Set(expiry.Add(-time.Millisecond))
	assert.Empty(t, sessionRefusal(user))
	site.Clock.Set(expiry)
	assert.Equal(t, "UNAUTHENTICATED", sessionRefusal(user))
	assert.JSONEq(t, `{"viewer":null}`, user.Ask(accountViewer, nil).Raw)
}

func TestPasswordChangeEndsOnlyTheUsersOtherSessions(t *testing.T) {
	t.Parallel()
	site := st.Start(t)
	here, elsewhere, bystander := site.SignUp("alice"), site.SignIn("alice"), site.Admin()
	const replacement = "  spaces count  "

	here.Ask(accountChangePassword, st.Vars{"current": st.Password, "new": replacement})

	assert.Empty(t, sessionRefusal(here))
	assert.Empty(t, sessionRefusal(bystander))
	assert.Equal(t, "UNAUTHENTICATED", sessionRefusal(elsewhere))
	for password, want := range map[string]string{replacement: "", "spaces count": "UNAUTHENTICATED", st.Password: "UNAUTHENTICATED"} {
		assert.Equal(t, want, site.Guest().Refusal(st.SignIn, st.Vars{"handle": "alice", "password": password}), password)
	}
}

func TestDatabaseHoldsOnlyHashesOfSecrets(t *testing.T) {
	t.Parallel()
	site := st.Start(t)
	alice := site.SignUp("alice")

	assert.Equal(t, 2, site.Rows("account", "(SELECT DISTINCT password_hash FROM users WHERE password_hash LIKE '$argon2id$%') salted"))
	assert.Zero(t, site.Rows("account", "users WHERE password_hash LIKE ?", "%"+st.Password+"%"))
	assert.Equal(t, 1, site.Rows("account", "sessions"))
	assert.Zero(t, site.Rows("account", "sessions WHERE token_hash LIKE ?", "%"+alice.Token+"%"))
}
