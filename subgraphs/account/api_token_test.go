package account_test

import (
	"maps"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"madang/contract/call"
	"madang/contract/viewer"
	"madang/internal/apitest"
	"madang/subgraphs/internal/hosttest"
)

const (
	createToken  = `mutation($input: CreateApiTokenInput!) { session: createApiToken(input: $input) { token } }`
	listSessions = `{ sessions { id name apiToken readOnly current expiresAt } }`
	endSession   = `mutation($id: ID!) { endSession(id: $id) { deletedId } }`
)

func tokenInput(fields vars) vars {
	input := vars{"name": " Backup ", "password": password}
	maps.Copy(input, fields)
	return vars{"input": input}
}

func (a accounts) apiToken(user session, fields vars) session {
	token := user.Ask(createToken, tokenInput(fields)).Get("session.token").Str
	identify := func() viewer.Viewer { return hosttest.Call(a.Host, call.Identify, token) }
	return session{Client: a.Client(identify), id: user.id, token: token}
}

func TestSessionsListsOnlyTheViewersAndEndSessionEndsOne(t *testing.T) {
	t.Parallel()
	a := start(t)
	ann, stranger := a.signUp("ann"), a.signIn("admin")
	program := a.apiToken(ann, vars{"readOnly": true})
	listed := ann.Ask(listSessions, nil).Get("sessions")
	assert.JSONEq(t, `[["Backup",true,true,false],[null,false,false,true]]`, listed.Get("#.[name,apiToken,readOnly,current]").Raw)
	assert.Equal(t, "null", listed.Get("0.expiresAt").Raw)
	assert.NotEmpty(t, listed.Get("1.expiresAt").Str)
	assert.Equal(t, "UNAUTHENTICATED", a.Guest().Refusal(listSessions, nil))

	tokens := vars{"id": listed.Get("0.id").Str}
	assert.Equal(t, "NO_SESSION", stranger.Reason(endSession, tokens))
	assert.Equal(t, "ann", program.Ask(whoAmI, nil).Get("viewer.handle").Str)
	assert.Equal(t, tokens["id"], ann.Ask(endSession, tokens).Get("endSession.deletedId").Str)
	assert.JSONEq(t, `{"viewer":null}`, program.Ask(whoAmI, nil).Raw)
	assert.Len(t, ann.Ask(listSessions, nil).Get("sessions").Array(), 1)
}

func TestSignInIsNamedByItsBrowserAndSystem(t *testing.T) {
	t.Parallel()
	a := start(t)
	admin := a.signIn("admin")
	for userAgent, want := range map[string]string{
		"Mozilla/5.0 (X11; Linux x86_64; rv:140.0) Gecko/20100101 Firefox/140.0": "Firefox, Linux",
		"curl/8.5.0":                      "curl",
		"some words":                      "",
		strings.Repeat("a", 200) + "/1.0": "",
	} {
		a.As(viewer.Viewer{UserAgent: userAgent}).Ask(signIn, vars{"handle": "admin", "password": password})
		assert.Equal(t, want, admin.Ask(listSessions, nil).Get("sessions.0.name").Str, userAgent)
	}
}

func TestAPITokenOutlivesAPasswordChangeAndLastsUntilItsExpiry(t *testing.T) {
	t.Parallel()
	a := start(t)
	admin, expiry := a.signIn("admin"), a.Clock.Now().Add(90*24*time.Hour)
	endless, dated := a.apiToken(admin, vars{}), a.apiToken(admin, vars{"expiresAt": expiry})
	admin.Ask(changePassword, vars{"current": password, "new": newPassword})

	a.Clock.Set(expiry.Add(-time.Millisecond))
	assert.Empty(t, dated.tryToWrite())
	a.Clock.Set(expiry)
	assert.Equal(t, "UNAUTHENTICATED", dated.tryToWrite())
	assert.Empty(t, endless.tryToWrite())
	assert.JSONEq(t, `[true]`, endless.Ask(listSessions, nil).Get("sessions.#.current").Raw)
}

func TestAPITokenCannotManageTheAccount(t *testing.T) {
	t.Parallel()
	a := start(t)
	admin := a.signIn("admin")
	program := a.apiToken(admin, vars{})
	for mutation, with := range map[string]vars{
		changePassword: {"current": password, "new": newPassword},
		setEmail:       address(nil),
		createToken:    tokenInput(vars{}),
		endSession:     {"id": admin.Ask(listSessions, nil).Get("sessions.1.id").Str},
	} {
		assert.Equal(t, "API_TOKEN", program.Reason(mutation, with), mutation)
	}
	assert.Empty(t, admin.tryToWrite())
}

func TestUserHasTwentyAPITokensAtMost(t *testing.T) {
	t.Parallel()
	a := start(t)
	admin := a.signIn("admin")
	hosttest.AssertRefused(t, admin.Client, createToken, vars{"name": "Backup", "password": password}, map[string][]any{
		"name": {"", hosttest.Blank, hosttest.Long(101), hosttest.Nul}, "password": {"a guess"}, "expiresAt": {a.Clock.Now()},
	})
	user := hosttest.Call(a.Host, call.Identify, admin.token).User
	for i := range 19 {
		a.Exec("INSERT INTO sessions (id, user_id, token_hash, expires_at, api_token) SELECT ?, ?, ?, expires_at, true FROM sessions LIMIT 1",
			i+1, user, strings.Repeat("a", i+1))
	}

	reasons := make([]string, 2)
	apitest.Together(2, func(i int) { reasons[i] = admin.Reason(createToken, tokenInput(vars{})) })

	assert.ElementsMatch(t, []string{"", "TOO_MANY input 20"}, reasons)
}
