package e2e

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	st "madang/e2e/sitetest"
)

func signUpModerator(site *st.Site, admin *st.Client) *st.Client {
	moderator := site.SignUp("moderator")
	admin.Ask(st.SetUserRole, st.Vars{"id": moderator.ID, "role": "MODERATOR"})
	return moderator
}

func TestOnlyAdminsSetRolesAndTheLastOneStays(t *testing.T) {
	t.Parallel()
	site := st.Start(t)
	admin := site.Admin()
	heir := signUpModerator(site, admin)
	promote, resign := st.Vars{"id": heir.ID, "role": "ADMIN"}, st.Vars{"id": admin.ID, "role": "MEMBER"}

	assert.Equal(t, "FORBIDDEN", heir.Refusal(st.SetUserRole, promote))
	assert.Equal(t, "FORBIDDEN", admin.Refusal(st.SetUserRole, resign))
	assert.Empty(t, admin.Refusal(st.SetUserRole, st.Vars{"id": admin.ID, "role": "ADMIN"}))
	admin.Ask(st.SetUserRole, promote)
	assert.Equal(t, "MEMBER", admin.Ask(st.SetUserRole, resign).Get("setUserRole.user.role").Str)
	assert.Equal(t, "FORBIDDEN", admin.Refusal(st.SetUserRole, promote))
}

func TestTwoAdminsCannotDemoteEachOtherAtOnce(t *testing.T) {
	t.Parallel()
	site := st.Start(t)
	admins := []*st.Client{site.Admin(), site.SignUp("rival")}
	for range 10 {
		admins[0].Ask(st.SetUserRole, st.Vars{"id": admins[1].ID, "role": "ADMIN"})
		refusals := make([]string, 2)
		st.Together(2, func(i int) {
			refusals[i] = admins[i].Refusal(st.SetUserRole, st.Vars{"id": admins[1-i].ID, "role": "MEMBER"})
		})
		require.ElementsMatch(t, []string{"", "FORBIDDEN"}, refusals)
		require.Equal(t, 1, site.Rows("account", "users WHERE role = 'ADMIN'"))
		if refusals[0] != "" {
			admins[0], admins[1] = admins[1], admins[0]
		}
	}
}

func TestBansGoDownTheRanksAndShowOnlyToTheUserAndStaff(t *testing.T) {
	t.Parallel()
	site := st.Start(t)
	admin, troll, member := site.Admin(), site.SignUp("troll"), site.SignUp("member")
	moderator := signUpModerator(site, admin)
	article := troll.Post(site.General(), "hello")

	for _, pair := range [][2]*st.Client{{member, troll}, {moderator, moderator}, {moderator, admin}, {admin, admin}} {
		assert.Equal(t, "FORBIDDEN", pair[0].Refusal(st.SetUserBanned, st.Vars{"id": pair[1].ID, "banned": true}))
	}
	for range 2 {
		assert.True(t, moderator.Ask(st.SetUserBanned, st.Vars{"id": troll.ID, "banned": true}).Get("setUserBanned.user.banned").Bool())
	}
	for reader, want := range map[*st.Client]string{troll: "true", moderator: "true", admin: "true", member: "null", site.Guest(): "null"} {
		seen := reader.Ask(`query($id: ID!) { user(handle: "troll") { banned } article(id: $id) { author { banned } } }`, st.Vars{"id": article})
		assert.Equal(t, want, seen.Get("user.banned").Raw)
		assert.Equal(t, want, seen.Get("article.author.banned").Raw)
	}
}

func TestBannedUserCanSignInAndReadButNotWrite(t *testing.T) {
	t.Parallel()
	site := st.Start(t)
	admin, board := site.Admin(), site.General()
	troll, member := signUpModerator(site, admin), site.SignUp("member")
	article := troll.Post(board, "hello")
	keyed := func(body string) st.Vars {
		return st.Vars{"input": st.Vars{"articleId": article, "body": body, "idempotencyKey": "key"}}
	}
	comment := troll.Ask(st.CreateComment, keyed("first")).Get("createComment.comment.id").Str

	admin.Ask(st.SetUserBanned, st.Vars{"id": troll.ID, "banned": true})

	troll.Ask(accountSignOut, nil)
	troll = site.SignIn("moderator")
	assert.Equal(t, "hello", troll.Ask(articleState, st.Vars{"id": article}).Get("article.body").Str)
	for query, vars := range map[string]st.Vars{
		accountUpdateProfile:  {"input": st.Vars{"bio": "x"}},
		accountChangePassword: {"current": st.Password, "new": "another password"},
		st.SetUserBanned:      {"id": member.ID, "banned": true},
		st.CreateArticle:      {"input": st.Vars{"boardId": board, "body": "x"}},
		st.UpdateArticle:      {"input": st.Vars{"id": article, "expectedVersion": 1, "body": "x"}},
		st.DeleteArticle:      {"id": article},
		st.CreateComment:      {"input": st.Vars{"articleId": article, "body": "x"}},
		commentUpdate:         {"input": st.Vars{"id": comment, "expectedVersion": 1, "body": "x"}},
		st.DeleteComment:      {"id": comment},
		st.Like:               {"id": article},
		st.Unlike:             {"id": article},
	} {
		assert.Equal(t, "FORBIDDEN", troll.Refusal(query, vars), query)
	}
	assert.Equal(t, "FORBIDDEN", troll.Refusal(st.CreateComment, keyed("first")))
	assert.Equal(t, "FORBIDDEN", troll.Refusal(st.CreateComment, keyed("other")))

	admin.Ask(st.SetUserBanned, st.Vars{"id": troll.ID, "banned": false})
	assert.NotEmpty(t, troll.Post(board, "back again"))
}
