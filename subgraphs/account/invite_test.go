package account_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"madang/internal/apitest"
)

const (
	createInvite = `mutation($uses: Int!, $days: Int!) { createInvite(uses: $uses, days: $days) { code } }`
	revokeInvite = `mutation($code: String!) { revokeInvite(code: $code) { code } }`
	listInvites  = `{ invites { code usesLeft createdBy { handle } } }`
)

func (s session) invite(uses, days int) string {
	return s.Ask(createInvite, vars{"uses": uses, "days": days}).Get("createInvite.code").Str
}

// apply returns the reason why a sign-up with one more field was refused.
func (a accounts) apply(handle, field string, value any) string {
	return a.Guest().Reason(signUp, vars{"input": vars{"handle": handle, "password": password, field: value}})
}

func TestInviteServesExactlyItsUsesWhenSignUpsRace(t *testing.T) {
	t.Parallel()
	a := start(t)
	admin := a.signIn("admin")
	code := admin.invite(2, 1)
	assert.Empty(t, a.apply("early", "invite", code), "an open site uses none of it")
	admin.choose(vars{"signUp": "INVITE"})
	assert.Equal(t, "TAKEN", a.apply("early", "invite", code))
	assert.JSONEq(t, `[{"code": "`+code+`", "usesLeft": 2, "createdBy": {"handle": "admin"}}]`, admin.Ask(listInvites, nil).Get("invites").Raw)

	reasons := make([]string, 5)
	apitest.Together(len(reasons), func(i int) { reasons[i] = a.apply(fmt.Sprint("racer", i), "invite", " "+strings.ToLower(code)) })

	assert.ElementsMatch(t, []string{"", "", "INVITE_NEEDED", "INVITE_NEEDED", "INVITE_NEEDED"}, reasons)
	assert.Equal(t, 4, a.Rows("users"))
	assert.Equal(t, "[]", admin.Ask(listInvites, nil).Get("invites").Raw)
}

func TestOnlyAUsableInviteOpensASiteThatIsNotClosed(t *testing.T) {
	t.Parallel()
	a := start(t)
	admin, member := a.signIn("admin"), a.signUp("member")
	admin.choose(vars{"signUp": "INVITE"})
	expired, revoked, older, newer := admin.invite(1, 1), admin.invite(1, 2), admin.invite(1, 2), admin.invite(1000, 365)
	assert.Equal(t, "STAFF_ONLY", member.Reason(revokeInvite, vars{"code": older}))
	assert.Equal(t, "STAFF_ONLY", member.Reason(listInvites, nil))
	assert.Equal(t, "NO_INVITE", admin.Reason(revokeInvite, vars{"code": "unknown"}))
	assert.Equal(t, "TOO_LARGE uses 1000", admin.Reason(createInvite, vars{"uses": 1001, "days": 1}))
	assert.Equal(t, "TOO_SMALL days 1", admin.Reason(createInvite, vars{"uses": 1, "days": 0}))
	admin.Ask(revokeInvite, vars{"code": revoked})
	a.Clock.Advance(24 * time.Hour)

	assert.Equal(t, []string{newer, older}, apitest.Strings(admin.Ask(listInvites, nil).Get("invites.#.code")))
	for _, code := range []any{nil, "", "unknown", expired, revoked} {
		assert.Equal(t, "INVITE_NEEDED", a.apply("ann", "invite", code), code)
	}
	admin.choose(vars{"signUp": "CLOSED"})
	assert.Equal(t, "SIGN_UP_CLOSED", a.apply("ann", "invite", newer))
}

func TestSignUpNeedsAnAnswerWhileThereIsAQuestion(t *testing.T) {
	t.Parallel()
	a := start(t)
	admin := a.signIn("admin")
	admin.choose(vars{"signUpQuestion": "The capital?", "signUpAnswers": []string{"서울", "Seoul"}})
	for _, answer := range []any{nil, "", "Busan", "Seoul or Busan"} {
		assert.Equal(t, "WRONG_ANSWER answer", a.apply("ann", "answer", answer), answer)
	}
	assert.Empty(t, a.apply("ann", "answer", " ＳＥ\u200bＯＵＬ "))
	admin.choose(vars{"signUpQuestion": nil})
	assert.Empty(t, a.apply("bob", "answer", nil))
}

func TestNewHandleMayNotPoseAsStaffButAnOldOneWorks(t *testing.T) {
	t.Parallel()
	a := start(t)
	assert.Equal(t, "RESERVED handle", a.Guest().Reason(signUp, newUser("운영자")))
	old := a.signUp("old")
	a.Exec("UPDATE users SET handle = 'Staff', handle_key = 'staff' WHERE handle = 'old'")
	assert.Equal(t, old.id, a.signIn("staff").id)
	assert.Equal(t, "TAKEN", a.Guest().Reason(signUp, newUser("STAFF")))
}
