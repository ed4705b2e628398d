package account_test

import (
	"context"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/99designs/gqlgen/graphql"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"madang/contract/call"
	"madang/contract/viewer"
	"madang/graph"
	"madang/internal/apitest"
	"madang/internal/host"
	"madang/internal/ids"
	"madang/subgraphs/account"
	"madang/subgraphs/account/api"
	"madang/subgraphs/internal/hosttest"
)

// awaitFailure waits until the nth try to mail an address has failed, and the subgraph has noted that.
func (m mailing) awaitFailure(t *testing.T, email string, n int) {
	apitest.Eventually(t, func(t *assert.CollectT) {
		assert.Equal(t, n, m.inbox.Attempts(email))
		assert.Zero(t, m.Rows("links"))
	})
}

func TestMailOutlastsAnOutageOfHoursAndARestart(t *testing.T) {
	t.Parallel()
	m := startMailing(t, unlimited)
	m.signUpWith("ann", annsAddress)
	m.inbox.Refuse(annsAddress, 421, [3]int{4, 3, 2})
	m.Guest().Ask(requestReset, vars{"email": annsAddress})
	m.awaitFailure(t, annsAddress, 2)
	m.signUpWith("bob", bobsAddress) // A letter that waits holds up no other.
	m.Restart()
	m.Clock.Advance(6 * time.Hour)
	m.awaitFailure(t, annsAddress, 3)

	m.inbox.Accept(annsAddress)
	m.Clock.Advance(5 * time.Minute)

	link := vars{"token": m.inbox.Next(annsAddress).Token("/reset"), "new": newPassword}
	m.Clock.Advance(59 * time.Minute)
	assert.Empty(t, m.Guest().Reason(resetPassword, link), "its hour began when it was sent")
	assert.Len(t, m.inbox.To(annsAddress), 2)
}

func TestMailIsDroppedIfRefusedForGoodOrOwedForFiveDays(t *testing.T) {
	t.Parallel()
	m := startMailing(t, unlimited)
	admin := m.signIn("admin")
	m.inbox.Refuse(annsAddress, 550, [3]int{5, 1, 1})
	admin.Ask(setEmail, address(annsAddress))
	m.awaitFailure(t, annsAddress, 1)
	assert.Zero(t, m.Rows("letters"))

	m.inbox.Refuse(bobsAddress, 451, [3]int{4, 3, 0})
	admin.Ask(setEmail, address(bobsAddress))
	m.awaitFailure(t, bobsAddress, 1)
	assert.Equal(t, 1, m.Rows("letters"))
	m.Clock.Advance(5*24*time.Hour + time.Hour)
	m.awaitFailure(t, bobsAddress, 2)
	assert.Zero(t, m.Rows("letters"))
}

func TestChangeOfPasswordEndsALinkThatIsYetToBeMailed(t *testing.T) {
	t.Parallel()
	m := startMailing(t, unlimited)
	ann := m.signUpWith("ann", annsAddress)
	m.inbox.Refuse(annsAddress, 451, [3]int{4, 3, 0})
	m.Guest().Ask(requestReset, vars{"email": annsAddress})
	ann.Ask(setEmail, address(annsAddress))
	m.awaitFailure(t, annsAddress, 3)
	require.Equal(t, 2, m.Rows("letters"))

	ann.Ask(changePassword, vars{"current": password, "new": newPassword})

	assert.Zero(t, m.Rows("letters"))
}

func TestDeletedAccountLeavesNoAddressLinkLetterOrSession(t *testing.T) {
	t.Parallel()
	m := startMailing(t, unlimited)
	ann := m.signUpWith("ann", annsAddress)
	m.apiToken(ann, vars{})
	m.inbox.Refuse(annsAddress, 451, [3]int{4, 3, 0})
	m.Guest().Ask(requestReset, vars{"email": annsAddress})
	m.awaitFailure(t, annsAddress, 2)
	m.confirmLink(ann, bobsAddress)
	m.RestartAs(withoutWorkers(api.Subgraph(m.settings))) // No other subgraph is here to erase its part.
	tables := []string{"emails", "links", "letters", "sessions"}
	for _, table := range tables {
		require.NotZero(t, m.Rows(table), table)
	}

	ann.Ask(`mutation($password: String!) { deleteAccount(password: $password, deletePosts: false) { __typename } }`, vars{"password": password})

	for _, table := range tables {
		assert.Zero(t, m.Rows(table), table)
	}
}

func TestResetRequestDoesTheSameForAKnownAndAnUnknownAddress(t *testing.T) {
	t.Parallel()
	m := startMailing(t, account.Rate{Count: 2, Period: time.Hour})
	m.signUpWith("ann", annsAddress)
	// Without its workers, all that the subgraph does is for the request.
	m.RestartAs(withoutWorkers(api.Subgraph(m.settings)))
	request := func(email string) (answers, statements []string) {
		statements = m.Statements(func() {
			for range 3 {
				answers = append(answers, m.Guest().Send(requestReset, vars{"email": email}).Raw)
			}
		}, "users", "emails", "letters", "allowances", "links")
		return answers, statements
	}

	unknownAnswers, unknownWork := request(bobsAddress)
	knownAnswers, knownWork := request(annsAddress)

	assert.Equal(t, knownAnswers, unknownAnswers)
	assert.Contains(t, knownAnswers[0], `"accepted":true`)
	assert.Contains(t, knownAnswers[2], "RATE_LIMITED")
	assert.Equal(t, knownWork, unknownWork)
	assert.NotEmpty(t, knownWork)
	assert.NotContains(t, strings.Join(knownWork, " "), "`emails`")

	m.RestartAs(api.Subgraph(m.settings))
	apitest.Eventually(t, func(t *assert.CollectT) { assert.Zero(t, m.Rows("letters")) })
	assert.Len(t, m.inbox.To(annsAddress), 3)
	assert.Zero(t, m.inbox.Attempts(bobsAddress))
}

func TestMailboxGetsNoMoreThanItsRate(t *testing.T) {
	t.Parallel()
	m := startMailing(t, account.Rate{Count: 3, Period: time.Hour})
	ann, admin := m.signUpWith("ann", annsAddress), m.signIn("admin")
	ann.Ask(setEmail, address("ann+1@madang.example"))
	admin.Ask(setEmail, address("A.NN@madang.example"))
	assert.Equal(t, "TOO_OFTEN", admin.Reason(setEmail, address("ann+2@madang.example")))

	refusals := make([]string, 6)
	apitest.Together(6, func(i int) { refusals[i] = m.Guest().Refusal(requestReset, vars{"email": annsAddress}) })
	assert.Equal(t, []string{"", "", "", "RATE_LIMITED", "RATE_LIMITED", "RATE_LIMITED"}, slices.Sorted(slices.Values(refusals)))
	refused := m.Guest().Send(requestReset, vars{"email": strings.ToUpper(annsAddress)})
	assert.EqualValues(t, 20*60, refused.Get("errors.0.extensions.retryAfterSeconds").Int())
	m.Clock.Advance(20 * time.Minute)
	assert.Empty(t, m.Guest().Refusal(requestReset, vars{"email": annsAddress}))
}

func TestMailIsInTheReadersLanguageOrElseTheSites(t *testing.T) {
	t.Parallel()
	m := startMailing(t, unlimited)
	const english, korean = "[Flagged] Reset your password", "[Flagged] 비밀번호 재설정"
	ann := graph.ParseUserID(m.signUpWith("ann", annsAddress).id)
	subject := func(languages string) string {
		m.As(viewer.Viewer{Languages: languages}).Ask(requestReset, vars{"email": annsAddress})
		return m.inbox.Next(annsAddress).Subject
	}
	remembered := func() string { return hosttest.Call(m.Host, call.LoadRecipients, []ids.ID{ann}).Each[0].Language }

	m.signIn("admin").Ask(`mutation { updateSite(input: {language: "ko-KR"}) { __typename } }`, nil)
	assert.Equal(t, korean, subject("fr"))

	m.As(viewer.Viewer{Languages: "en-US"}).Ask(signIn, vars{"handle": "ann", "password": password})
	assert.Equal(t, english, subject(""))
	assert.Equal(t, korean, subject("ko"))
	assert.Equal(t, "en", remembered(), "a guest changes nobody's language")

	m.As(viewer.Viewer{User: ann, Languages: "ko", APIToken: true}).Ask(whoAmI, nil)
	assert.Equal(t, "en", remembered(), "nor does a program")
	m.As(viewer.Viewer{User: ann, Languages: "ko"}).Ask(whoAmI, nil)
	assert.Equal(t, "ko", remembered())
}

func withoutWorkers(subgraph host.Subgraph) host.Subgraph {
	start := subgraph.Start
	subgraph.Start = func(ctx context.Context, h *host.Host) (graphql.ExecutableSchema, error) {
		h.Workers.Disable()
		return start(ctx, h)
	}
	return subgraph
}
