package account_test

import (
	"testing"
	"time"

	"madang/contract/call"
	"madang/contract/event"
	"madang/contract/viewer"
	"madang/internal/apitest"
	"madang/subgraphs/account"
	"madang/subgraphs/account/api"
	"madang/subgraphs/internal/hosttest"
)

type vars = apitest.Vars

const (
	password = "correct horse battery"

	signUp         = `mutation($input: SignUpInput!) { session: signUp(input: $input) { token user { id } } }`
	signIn         = `mutation($handle: String!, $password: String!) { session: signIn(handle: $handle, password: $password) { token expiresAt user { id } } }`
	signOut        = `mutation { signOut { user { handle } } }`
	updateProfile  = `mutation($input: UpdateProfileInput!) { updateProfile(input: $input) { user { displayName bio } } }`
	changePassword = `mutation($current: String!, $new: String!) { changePassword(currentPassword: $current, newPassword: $new) { user { id } } }`
)

// accounts is the subgraph, with the admin whom its first start makes.
type accounts struct{ *hosttest.Host }

func start(t *testing.T) accounts {
	h := hosttest.New(t)
	h.Start(api.Subgraph(account.Settings{SiteName: "Flagged", TimeZone: time.UTC, AdminPassword: password}), event.UserChanged.Name, event.StaffActed.Name, event.LogoChanged.Name)
	return accounts{h}
}

// session has its token looked up before each operation, as the gateway does before a mutation.
type session struct {
	*apitest.Client
	id, token string
}

func (a accounts) open(mutation string, with vars) session {
	opened := a.Guest().Ask(mutation, with).Get("session")
	token := opened.Get("token").Str
	identify := func() viewer.Viewer { return hosttest.Call(a.Host, call.Identify, token) }
	return session{Client: a.Client(identify), id: opened.Get("user.id").Str, token: token}
}

func (a accounts) signUp(handle string) session { return a.open(signUp, newUser(handle)) }

func (a accounts) signIn(handle string) session {
	return a.open(signIn, vars{"handle": handle, "password": password})
}

func newUser(handle string) vars { return vars{"input": vars{"handle": handle, "password": password}} }

// tryToWrite returns the refusal of a write that changes nothing.
func (s session) tryToWrite() string { return s.Refusal(updateProfile, vars{"input": vars{}}) }
