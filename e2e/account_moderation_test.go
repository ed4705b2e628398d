package e2e

import (
	"testing"

	"github.com/stretchr/testify/assert"

	st "madang/e2e/sitetest"
)

func signUpModerator(site *st.Site, admin *st.Client) *st.Client {
	moderator := site.SignUp("keeper")
	admin.Ask(st.SetUserRole, st.Vars{"id": moderator.ID, "role": "MODERATOR"})
	return moderator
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
	troll = site.SignIn("keeper")
	assert.Equal(t, "hello", troll.Ask(articleState, st.Vars{"id": article}).Get("article.body").Str)
	for query, vars := range map[string]st.Vars{
		accountUpdateProfile: {"input": st.Vars{"bio": "x"}},
		st.SetUserBanned:     {"id": member.ID, "banned": true},
		st.CreateArticle:     {"input": st.Vars{"boardId": board, "body": "x"}},
		st.UpdateArticle:     {"input": st.Vars{"id": article, "expectedVersion": 1, "body": "x"}},
		st.DeleteArticle:     {"id": article},
		st.CreateComment:     {"input": st.Vars{"articleId": article, "body": "x"}},
		commentUpdate:        {"input": st.Vars{"id": comment, "expectedVersion": 1, "body": "x"}},
		st.DeleteComment:     {"id": comment},
		st.Like:              {"id": article},
		st.Unlike:            {"id": article},
	} {
		assert.Equal(t, "FORBIDDEN", troll.Refusal(query, vars), query)
	}
	assert.Equal(t, "FORBIDDEN", troll.Refusal(st.CreateComment, keyed("first")))
	assert.Equal(t, "FORBIDDEN", troll.Refusal(st.CreateComment, keyed("other")))

	admin.Ask(st.SetUserBanned, st.Vars{"id": troll.ID, "banned": false})
	assert.NotEmpty(t, troll.Post(board, "back again"))
}
