package e2e

import (
	"archive/zip"
	"io/fs"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	st "madang/e2e/sitetest"
)

func exportOf(s *st.Site, by *st.Client) st.Reply {
	return s.Request(http.MethodGet, "/account/export", "", "Authorization: Bearer "+by.Token)
}

func TestExportHasAllThatAMemberPutOnTheSiteAndNothingOfOthers(t *testing.T) {
	t.Parallel()
	s, inbox := st.StartWithMail(t)
	admin, member, friend, pest := s.Admin(), s.SignUp("member"), s.SignUp("friend"), s.SignUp("pest")
	member.ConfirmEmail(inbox, "member@madang.example")
	friends := friend.Post(s.General(), "a friend's")
	remark := friend.Comment(friends, "", "a friend's too")
	var articles []string
	for range 21 {
		articles = append(articles, member.Post(s.General(), "첫눈 <b>&</b>"))
	}
	comment := member.Comment(friends, "", "mine")
	member.Ask(st.Like, st.Vars{"id": friends})
	member.Ask(`mutation($id: ID!) { likeComment(commentId: $id) { __typename } }`, st.Vars{"id": remark})
	member.Ask(st.Follow, st.Vars{"id": friend.ID})
	admin.Ask(st.Follow, st.Vars{"id": member.ID})
	member.Ask(`mutation($id: ID!) { blockUser(userId: $id) { __typename } }`, st.Vars{"id": pest.ID})
	admin.Ask(hideMutation, st.Vars{"ids": []string{comment}})
	admin.Ask(st.SetUserBanned, st.Vars{"id": member.ID, "banned": true})
	s.Settle()

	reply := exportOf(s, member)

	require.Equal(t, http.StatusOK, reply.Status, reply.Text)
	assert.Equal(t, "no-store", reply.Header.Get("Cache-Control"))
	files, err := zip.NewReader(strings.NewReader(reply.Text), int64(len(reply.Text)))
	require.NoError(t, err)
	read := func(name, path string) []string {
		content, err := fs.ReadFile(files, name)
		require.NoError(t, err)
		require.True(t, gjson.ValidBytes(content), "%s", content)
		return st.Strings(gjson.GetBytes(content, path))
	}
	assert.Equal(t, []string{"member", "member@madang.example"}, read("profile.json", "[handle,email]"))
	assert.Equal(t, articles, read("articles.json", "#.id"))
	assert.Equal(t, []string{"첫눈 <b>&</b>", s.General()}, read("articles.json", "20.[body,board]"))
	assert.Equal(t, []string{comment}, read("comments.json", "#.id"))
	assert.Equal(t, []string{"mine", "HIDDEN", friends}, read("comments.json", "0.[body,state,article]"))
	assert.Equal(t, []string{friends, remark}, read("likes.json", "#.post"))
	assert.Equal(t, []string{"friend"}, read("following.json", "#.handle"))
	assert.Equal(t, []string{"admin"}, read("followers.json", "#.handle"))
	assert.Equal(t, []string{"pest"}, read("blocks.json", "#.handle"))
}

func TestExportIsRefusedRatherThanIncomplete(t *testing.T) {
	t.Parallel()
	s := st.Start(t)
	member := s.SignUp("member")
	assert.Equal(t, http.StatusUnauthorized, exportOf(s, s.Guest()).Status)
	assert.Equal(t, http.StatusForbidden, exportOf(s, s.APIToken(member, false)).Status)

	defer s.Refuse("like/internal/list_likes")()
	reply := exportOf(s, member)
	assert.Equal(t, http.StatusServiceUnavailable, reply.Status)
	assert.Equal(t, "UNAVAILABLE", reply.Body.Get("errors.0.extensions.code").Str)
}
