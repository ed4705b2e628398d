package account_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"madang/contract/call"
	"madang/contract/event"
	"madang/graph"
	"madang/internal/apitest"
	"madang/internal/ids"
	"madang/internal/mail/mailtest"
	"madang/subgraphs/account"
	"madang/subgraphs/account/api"
	"madang/subgraphs/internal/hosttest"
)

const (
	setEmail     = `mutation($email: String, $password: String!) { setEmail(email: $email, password: $password) { user { email } } }`
	confirmEmail = `mutation($token: String!) { confirmEmail(token: $token) { user { handle email } } }`

	annsAddress, bobsAddress = "Ann@madang.example", "bob@madang.example"
	badLink                  = "BAD_LINK token"
)

// mailing is the subgraph on a site that sends mail.
type mailing struct {
	accounts
	inbox    *mailtest.Server
	settings account.Settings
}

func startMailing(t *testing.T, rate account.Rate) mailing {
	h, inbox := hosttest.New(t), mailtest.New(t)
	settings := account.Settings{SiteName: "Flagged", TimeZone: time.UTC, AdminPassword: password, Mail: inbox.Settings(), MailboxRate: rate}
	h.Start(api.Subgraph(settings), event.UserChanged.Name, event.StaffActed.Name, event.LogoChanged.Name, event.AccountDeleted.Name)
	return mailing{accounts{h}, inbox, settings}
}

var unlimited account.Rate

func address(email any) vars { return vars{"email": email, "password": password} }

func (m mailing) confirmLink(user session, email string) vars {
	user.Ask(setEmail, address(email))
	return vars{"token": m.inbox.Next(email).Token("/confirm")}
}

func (m mailing) signUpWith(handle, email string) session {
	user := m.signUp(handle)
	m.Guest().Ask(confirmEmail, m.confirmLink(user, email))
	return user
}

func (s session) email() string { return s.Ask(`{ viewer { email } }`, nil).Get("viewer.email").Str }

func TestAddressIsTheUsersOnceConfirmedAndShowsOnlyToThemAndAdmins(t *testing.T) {
	t.Parallel()
	m := startMailing(t, unlimited)
	admin, ann := m.signIn("admin"), m.signUp("ann")
	assert.True(t, ann.Ask(`{ site { sendsMail } }`, nil).Get("site.sendsMail").Bool())
	link := m.confirmLink(ann, annsAddress)
	assert.Empty(t, ann.email())
	assert.Equal(t, badLink, m.Guest().Reason(resetPassword, vars{"token": link["token"], "new": password}), "it is no reset link")

	assert.JSONEq(t, `{"handle":"ann","email":null}`, m.Guest().Ask(confirmEmail, link).Get("confirmEmail.user").Raw)
	assert.Equal(t, badLink, m.Guest().Reason(confirmEmail, link))
	for reader, want := range map[*apitest.Client]string{
		ann.Client: annsAddress, admin.Client: annsAddress, m.signUpModerator(admin).Client: "", m.Member().Client: "", m.Guest().Client: "",
	} {
		assert.Equal(t, want, reader.Ask(`{ user(handle: "ann") { email } }`, nil).Get("user.email").Str)
		assert.Equal(t, want, reader.Ask(hosttest.EntityQuery("User", "email", ann.id), nil).Get("_entities.0.email").Str, "as an author")
	}

	assert.Equal(t, "WRONG_PASSWORD password", ann.Reason(setEmail, vars{"email": nil, "password": "a guess"}))
	assert.Equal(t, "null", ann.Ask(setEmail, address(nil)).Get("setEmail.user.email").Raw)
	assert.Zero(t, m.Rows("emails"))
}

func TestFirstOfTwoAccountsToConfirmAnAddressHasIt(t *testing.T) {
	t.Parallel()
	m := startMailing(t, unlimited)
	users := []session{m.signUpWith("ann", "old0@madang.example"), m.signUpWith("bob", "old1@madang.example")}
	spellings := []string{"shared@madang.example", "SHARED@Madang.Example"}
	links := []vars{m.confirmLink(users[0], spellings[0]), m.confirmLink(users[1], spellings[1])}

	refusals := make([]string, 2)
	apitest.Together(2, func(i int) { refusals[i] = m.Guest().Refusal(confirmEmail, links[i]) })

	require.ElementsMatch(t, []string{"", "CONFLICT"}, refusals)
	want := []string{spellings[0], "old1@madang.example"}
	if refusals[0] != "" {
		want = []string{"old0@madang.example", spellings[1]}
	}
	assert.Equal(t, want, []string{users[0].email(), users[1].email()})
	assert.Equal(t, "TAKEN", m.Guest().Reason(confirmEmail, m.confirmLink(m.signIn("admin"), spellings[0])), "only the link's holder learns it")
}

func TestConfirmationEndsAfterADayOrWithTheNextAndWaitsOutABan(t *testing.T) {
	t.Parallel()
	m := startMailing(t, unlimited)
	admin, ann := m.signIn("admin"), m.signUp("ann")
	mistyped, meant := m.confirmLink(ann, bobsAddress), m.confirmLink(ann, annsAddress)
	assert.Equal(t, badLink, m.Guest().Reason(confirmEmail, mistyped))

	admin.Ask(setBanned, vars{"id": ann.id, "banned": true})
	m.Clock.Advance(24*time.Hour - time.Millisecond)
	assert.Equal(t, "BANNED", m.Guest().Reason(confirmEmail, meant))
	assert.Equal(t, "BANNED", ann.Reason(setEmail, address(annsAddress)))
	m.Clock.Advance(time.Millisecond)
	assert.Equal(t, badLink, m.Guest().Reason(confirmEmail, meant))
}

func TestBadAddressOrPasswordSendsNothing(t *testing.T) {
	t.Parallel()
	m := startMailing(t, unlimited)
	admin := m.signIn("admin")
	for _, bad := range []string{"", "ann", annsAddress + "\r\nBcc: " + bobsAddress, annsAddress + "\n", hosttest.Long(300) + "@madang.example"} {
		assert.Equal(t, "BAD_EMAIL email", admin.Reason(setEmail, address(bad)))
		assert.Equal(t, "BAD_EMAIL email", m.Guest().Reason(requestReset, vars{"email": bad}))
	}
	assert.Equal(t, "WRONG_PASSWORD password", admin.Reason(setEmail, vars{"email": annsAddress, "password": "a guess"}))
	assert.Zero(t, m.Rows("letters")+m.inbox.Attempts(annsAddress))
}

func TestAddressAndItsMailMakeNoEvent(t *testing.T) {
	t.Parallel()
	m := startMailing(t, unlimited)
	admin := m.signIn("admin")
	statements := m.Statements(func() {
		m.Guest().Ask(confirmEmail, m.confirmLink(admin, annsAddress))
		m.resetLink(annsAddress)
	}, "outbox", "emails")
	assert.Contains(t, strings.Join(statements, " "), "INSERT INTO `emails`")
	assert.NotContains(t, strings.Join(statements, " "), "INSERT INTO `outbox`")
}

func TestSiteWithoutMailTakesNoAddress(t *testing.T) {
	t.Parallel()
	a := start(t)
	admin := a.signIn("admin")
	assert.Equal(t, "false", admin.Ask(`{ site { sendsMail } }`, nil).Get("site.sendsMail").Raw)
	assert.Equal(t, "NO_MAIL", admin.Reason(setEmail, address(annsAddress)))
	assert.Equal(t, "false", a.Guest().Ask(requestReset, vars{"email": annsAddress}).Get("requestPasswordReset.accepted").Raw)
	assert.Zero(t, a.Rows("letters"))
}

func TestOtherSubgraphsFindRecipientsAndHandles(t *testing.T) {
	t.Parallel()
	m := startMailing(t, unlimited)
	ann, bob := graph.ParseUserID(m.signUpWith("Ann", annsAddress).id), graph.ParseUserID(m.signUp("봄날").id)
	assert.Equal(t, call.Recipients{Site: "Flagged", Each: []*call.Recipient{nil, {Email: annsAddress, Language: "en"}, nil}},
		hosttest.Call(m.Host, call.LoadRecipients, []ids.ID{bob, ann, m.NewID()}))
	assert.Equal(t, []ids.ID{0, bob, ann, 0, 0}, hosttest.Call(m.Host, call.FindHandles, []string{"봄날님", "봄날", "ANN", "a b", ""}))
}
