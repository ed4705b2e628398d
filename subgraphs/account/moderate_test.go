package account_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"madang/internal/apitest"
	"madang/subgraphs/internal/hosttest"
)

const (
	setRole   = `mutation($id: ID!, $role: Role!) { setUserRole(userId: $id, role: $role) { user { role } } }`
	setBanned = `mutation($id: ID!, $banned: Boolean!) { setUserBanned(userId: $id, banned: $banned) { user { banned } } }`
)

func (a accounts) signUpModerator(admin session) session {
	moderator := a.signUp("keeper")
	admin.Ask(setRole, vars{"id": moderator.id, "role": "MODERATOR"})
	return moderator
}

func TestOnlyAdminsSetRolesAndTheLastOneStays(t *testing.T) {
	t.Parallel()
	a := start(t)
	admin := a.signIn("admin")
	heir := a.signUpModerator(admin)
	promote, resign := vars{"id": heir.id, "role": "ADMIN"}, vars{"id": admin.id, "role": "MEMBER"}
	assert.Equal(t, "FORBIDDEN", heir.Refusal(setRole, promote))
	assert.Equal(t, "FORBIDDEN", admin.Refusal(setRole, resign))
	assert.Empty(t, admin.Refusal(setRole, vars{"id": admin.id, "role": "ADMIN"}))

	admin.Ask(setRole, promote)
	assert.Equal(t, "MEMBER", admin.Ask(setRole, resign).Get("setUserRole.user.role").Str)
	assert.Equal(t, "FORBIDDEN", admin.Refusal(setRole, promote))
}

func TestTwoAdminsCannotDemoteEachOtherAtOnce(t *testing.T) {
	t.Parallel()
	a := start(t)
	admins := []session{a.signIn("admin"), a.signUp("rival")}
	for range 10 {
		admins[0].Ask(setRole, vars{"id": admins[1].id, "role": "ADMIN"})
		refusals := make([]string, 2)
		apitest.Together(2, func(i int) { refusals[i] = admins[i].Refusal(setRole, vars{"id": admins[1-i].id, "role": "MEMBER"}) })
		require.ElementsMatch(t, []string{"", "FORBIDDEN"}, refusals)
		require.Equal(t, 1, a.Rows("users WHERE role = 'ADMIN'"))
		if refusals[0] != "" {
			admins[0], admins[1] = admins[1], admins[0]
		}
	}
}

func TestBansGoDownTheRanksAndShowOnlyToTheUserAndStaff(t *testing.T) {
	t.Parallel()
	a := start(t)
	admin, troll, member := a.signIn("admin"), a.signUp("troll"), a.signUp("member")
	moderator := a.signUpModerator(admin)
	for _, pair := range [][2]session{{member, troll}, {moderator, moderator}, {moderator, admin}, {admin, admin}} {
		assert.Equal(t, "FORBIDDEN", pair[0].Refusal(setBanned, vars{"id": pair[1].id, "banned": true}))
	}
	for range 2 {
		assert.True(t, moderator.Ask(setBanned, vars{"id": troll.id, "banned": true}).Get("setUserBanned.user.banned").Bool())
	}

	for reader, want := range map[*apitest.Client]string{
		troll.Client: "true", moderator.Client: "true", admin.Client: "true", member.Client: "null", a.Guest().Client: "null",
	} {
		assert.Equal(t, want, reader.Ask(`{ user(handle: "troll") { banned } }`, nil).Get("user.banned").Raw)
		assert.Equal(t, want, reader.Ask(hosttest.EntityQuery("User", "banned", troll.id), nil).Get("_entities.0.banned").Raw, "as an author")
	}
}
