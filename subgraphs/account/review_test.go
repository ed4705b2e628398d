package account_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"golang.org/x/text/unicode/norm"

	"madang/contract/call"
	"madang/internal/ids"
	"madang/subgraphs/internal/hosttest"
)

func (a accounts) isScreened(s session) bool {
	return hosttest.Call(a.Host, call.Identify, s.token).Screened
}

func (a accounts) holds(s session, texts ...string) bool {
	return hosttest.Call(a.Host, call.Screen, call.Screening{Author: s.user(), Texts: texts})
}

func TestOnlyThoseWhoSignUpUnderReviewAreHeldUntilApproved(t *testing.T) {
	t.Parallel()
	a := start(t)
	admin, old := a.signIn("admin"), a.signUp("old")
	admin.choose(vars{"reviewNewMembers": true})
	waiting, approved, promoted := a.signUp("waiting"), a.signUp("approved"), a.signUpModerator(admin)
	hosttest.Call(a.Host, call.EndProbation, []ids.ID{approved.user(), old.user()})
	for who, want := range map[session]bool{waiting: true, approved: false, old: false, promoted: false} {
		assert.Equal(t, want, a.isScreened(who))
		assert.Equal(t, want, a.holds(who, "hello"))
	}

	admin.choose(vars{"reviewNewMembers": false})
	assert.False(t, a.isScreened(waiting))
	assert.False(t, a.holds(waiting, "hello"))
}

func TestReviewWordsAreFoundInAnySpellingOfAMembersPost(t *testing.T) {
	t.Parallel()
	a := start(t)
	admin, member := a.signIn("admin"), a.signUp("member")
	words := []string{"Casino", norm.NFD.String("도박"), "free money", "straße", "café"}
	for len(words) < 1000 {
		words = append(words, fmt.Sprint("금지어", len(words)))
	}
	admin.choose(vars{"reviewWords": words})
	assert.True(t, a.isScreened(member))
	assert.False(t, a.isScreened(admin))

	long := strings.Repeat("금지어 ", 12_000)
	for _, held := range []string{
		"onlineCASINOs", "ｃａｓｉｎｏ", "ca\u200bsi\u00adno", "도\u3164박장", norm.NFD.String("도박"), "free\n\u00a0money", "STRASSE", "cafe\u200d\u0301", long + "금지어999",
	} {
		assert.True(t, a.holds(member, "title", held), "%.30q", held)
	}
	for _, fine := range []string{"", "Lucas in Oslo", "도바", "cafe", long} {
		assert.False(t, a.holds(member, fine), "%.30q", fine)
	}
	assert.False(t, a.holds(member, "cas", "ino"))
	assert.False(t, a.holds(admin, "casino"))

	admin.choose(vars{"reviewWords": nil})
	assert.False(t, a.isScreened(member))
	assert.False(t, a.holds(member, "casino"))
}
