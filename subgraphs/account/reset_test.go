package account_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"madang/internal/apitest"
)

const (
	requestReset  = `mutation($email: String!) { requestPasswordReset(email: $email) { accepted } }`
	createReset   = `mutation($id: ID!) { link: createPasswordReset(userId: $id) { token expiresAt } }`
	resetPassword = `mutation($token: String!, $new: String!) { session: resetPassword(token: $token, newPassword: $new) { token user { id } } }`

	newPassword = "another password"
)

func (m mailing) resetLink(email string) vars {
	m.Guest().Ask(requestReset, vars{"email": email})
	return vars{"token": m.inbox.Next(email).Token("/reset"), "new": newPassword}
}

func (s session) resetLinkFor(user session) vars {
	return vars{"token": s.Ask(createReset, vars{"id": user.id}).Get("link.token").Str, "new": newPassword}
}

func TestMailedResetEndsEveryOtherWayInAndSignsIn(t *testing.T) {
	t.Parallel()
	m := startMailing(t, unlimited)
	ann := m.signUpWith("ann", annsAddress)
	program := m.apiToken(ann, vars{})
	link, other := m.resetLink("ANN@MADANG.EXAMPLE"), m.resetLink(annsAddress)
	assert.Regexp(t, `^[\w-]{43}$`, link["token"])
	assert.Zero(t, m.Rows("links WHERE token_hash = ?", link["token"]))
	assert.Equal(t, annsAddress, m.inbox.To(annsAddress)[1].To, "as it was confirmed")
	assert.Equal(t, "TOO_SHORT newPassword 8", m.Guest().Reason(resetPassword, vars{"token": link["token"], "new": "short"}))
	assert.Equal(t, badLink, m.Guest().Reason(confirmEmail, vars{"token": link["token"]}))

	assert.Equal(t, annsAddress, m.open(resetPassword, link).email())

	assert.Equal(t, "UNAUTHENTICATED", ann.tryToWrite())
	assert.Equal(t, "UNAUTHENTICATED", program.tryToWrite())
	assert.Equal(t, badLink, m.Guest().Reason(resetPassword, other))
	assert.Equal(t, "UNAUTHENTICATED", m.Guest().Refusal(signIn, vars{"handle": "ann", "password": password}))
	assert.Empty(t, m.Guest().Refusal(signIn, vars{"handle": "ann", "password": newPassword}))
}

func TestResetLinkThatIsUsedTwiceAtOnceWorksOnce(t *testing.T) {
	t.Parallel()
	a := start(t)
	link := a.signIn("admin").resetLinkFor(a.signUp("ann"))
	reasons := make([]string, 3)
	apitest.Together(3, func(i int) { reasons[i] = a.Guest().Reason(resetPassword, link) })
	assert.ElementsMatch(t, []string{"", badLink, badLink}, reasons)
	assert.Equal(t, 2, a.Rows("sessions"), "the admin's, and the one that the link opened")
}

func TestChangeOfPasswordAddressOrRoleEndsResetLinks(t *testing.T) {
	t.Parallel()
	m := startMailing(t, unlimited)
	admin, ann := m.signIn("admin"), m.signUpWith("ann", annsAddress)
	for name, change := range map[string]func(){
		"password":   func() { ann.Ask(changePassword, vars{"current": password, "new": password}) },
		"address":    func() { m.Guest().Ask(confirmEmail, m.confirmLink(ann, bobsAddress)) },
		"no address": func() { ann.Ask(setEmail, address(nil)) },
		"role":       func() { admin.Ask(setRole, vars{"id": ann.id, "role": "MODERATOR"}) },
	} {
		link := admin.resetLinkFor(ann)
		change()
		assert.Equal(t, badLink, m.Guest().Reason(resetPassword, link), name)
	}
}

func TestMailedResetLastsAnHourAndAnAdminsADay(t *testing.T) {
	t.Parallel()
	m := startMailing(t, unlimited)
	admin, ann, bob := m.signIn("admin"), m.signUpWith("ann", annsAddress), m.signUpWith("bob", bobsAddress)
	annsLink, bobsLink, began := m.resetLink(annsAddress), m.resetLink(bobsAddress), m.Clock.Now()
	m.Clock.Set(began.Add(time.Hour - time.Millisecond))
	assert.Empty(t, m.Guest().Reason(resetPassword, annsLink))
	m.Clock.Advance(time.Millisecond)
	assert.Equal(t, badLink, m.Guest().Reason(resetPassword, bobsLink))

	annsLink, bobsLink = admin.resetLinkFor(ann), admin.resetLinkFor(bob)
	m.Clock.Advance(24*time.Hour - time.Millisecond)
	assert.Empty(t, m.Guest().Reason(resetPassword, annsLink))
	m.Clock.Advance(time.Millisecond)
	assert.Equal(t, badLink, m.Guest().Reason(resetPassword, bobsLink))
}

func TestOnlyAdminsMakeResetLinksAndOnlyDownTheRanks(t *testing.T) {
	t.Parallel()
	a := start(t)
	admin, ann := a.signIn("admin"), a.signUp("ann")
	assert.Equal(t, "ADMINS_ONLY", a.signUpModerator(admin).Reason(createReset, vars{"id": ann.id}))
	assert.Equal(t, "NO_USER", admin.Reason(createReset, vars{"id": "nobody"}))
	admin.Ask(setRole, vars{"id": ann.id, "role": "ADMIN"})
	assert.Equal(t, "ROLE_TOO_LOW", admin.Reason(createReset, vars{"id": ann.id}))
	assert.Equal(t, "ROLE_TOO_LOW", admin.Reason(createReset, vars{"id": admin.id}))
}

func TestBannedUserCanSecureTheirAccountAndStaysBanned(t *testing.T) {
	t.Parallel()
	m := startMailing(t, unlimited)
	ann := m.signUpWith("ann", annsAddress)
	m.signIn("admin").Ask(setBanned, vars{"id": ann.id, "banned": true})
	assert.Equal(t, "BANNED", ann.Reason(createToken, tokenInput(vars{})))
	ann.Ask(changePassword, vars{"current": password, "new": password})

	again := m.open(resetPassword, m.resetLink(annsAddress))

	assert.Equal(t, "FORBIDDEN", again.tryToWrite())
	again.Ask(endSession, vars{"id": again.Ask(listSessions, nil).Get("sessions.0.id").Str})
	assert.Equal(t, "UNAUTHENTICATED", again.tryToWrite())
}
