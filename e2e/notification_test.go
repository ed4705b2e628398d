package e2e

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	st "madang/e2e/sitetest"
	"madang/graph"
	"madang/internal/batch"
	"madang/internal/mail/mailtest"
)

const (
	unreadQuery = `{
		notifications(unreadOnly: true) { nodes { kind action reason actor { handle } post { ... on Article { body } ... on Comment { text: body } } } }
		unreadNotificationCount
	}`
	markAllRead      = `mutation { markNotificationsRead { unreadCount } }`
	mailMentions     = `mutation { setMailedNotifications(kinds: [MENTION]) { user { handle mailedNotifications } } }`
	blockMutation    = `mutation($id: ID!) { blockUser(userId: $id) { user { handle viewerBlocks } } }`
	bellSubscription = `subscription { unreadNotificationCount }`
)

// unreadNow describes a user's unread notifications, such as "REPLY bob Hello", and checks that the count agrees.
func unreadNow(t *testing.T, user *st.Client) []string {
	t.Helper()
	data := user.Ask(unreadQuery, nil)
	nodes := data.Get("notifications.nodes").Array()
	assert.Len(t, nodes, int(data.Get("unreadNotificationCount").Int()))
	return batch.Map(nodes, func(n gjson.Result) string {
		parts := st.Strings(n.Get("[kind,action,actor.handle,post.body,post.text,reason]"))
		return strings.Join(strings.Fields(strings.Join(parts, " ")), " ")
	})
}

// news is what has come for a user since it was last called.
func (s moderatedSite) news(user *st.Client) []string {
	s.t.Helper()
	s.Settle()
	defer user.Ask(markAllRead, nil)
	return unreadNow(s.t, user)
}

// rewrite edits the body of an article or a comment.
func rewrite(by *st.Client, post, body string) {
	mutation := `mutation($input: UpdateArticleInput!) { updateArticle(input: $input) { __typename } }`
	if strings.HasPrefix(post, "c_") {
		mutation = strings.ReplaceAll(mutation, "Article", "Comment")
	}
	by.Ask(mutation, st.Vars{"input": st.Vars{"id": post, "expectedVersion": postFields(by, post, "version").Get("version").Int(), "body": body}})
}

func TestEachKindOfNotificationLeadsToItsActorAndPost(t *testing.T) {
	t.Parallel()
	s := startModerated(t)
	bom := s.SignUp("봄날")
	article := s.ann.Post(s.board, "Spring")
	comment := s.bob.Comment(article, "", "Hello @ANN")
	bom.Comment(article, comment, "@bob @ann")
	s.bob.Ask(st.Like, st.Vars{"id": article})
	s.bob.Ask(st.Follow, st.Vars{"id": s.ann.ID})
	s.ann.Ask(`mutation($id: ID!) { likeComment(commentId: $id) { __typename } }`, st.Vars{"id": comment})
	assert.ElementsMatch(t, []string{"COMMENT bob Hello @ANN", "MENTION 봄날 @bob @ann", "LIKE bob Spring", "FOLLOW bob"}, s.news(s.ann))
	assert.ElementsMatch(t, []string{"REPLY 봄날 @bob @ann", "LIKE ann Hello @ANN"}, s.news(s.bob))

	mention := s.ann.Post(s.board, "@봄날님")
	assert.Equal(t, []string{"MENTION ann @봄날님"}, s.news(bom))
	assert.Contains(t, postFields(bom, mention, "bodyHtml").Get("bodyHtml").Str, `<a href="/u/%EB%B4%84%EB%82%A0%EB%8B%98"`)
	assert.JSONEq(t, `{"a": {"handle": "봄날"}, "b": null}`,
		s.Guest().Ask(`{ a: mentionedUser(word: "봄날님") { handle } b: mentionedUser(word: "anne") { handle } }`, nil).Raw)

	s.act(hideMutation, st.Vars{"ids": []string{comment, s.keeper.Post(s.board, "Own")}, "reason": "Rude"})
	s.act(banMutation, st.Vars{"input": st.Vars{"userId": s.bob.ID, "reason": "Again"}})
	s.admin.Ask(st.SetUserBanned, st.Vars{"id": bom.ID, "banned": true})
	assert.Equal(t, []string{"MODERATION BAN Again", "MODERATION HIDE Hello @ANN Rude"}, s.news(s.bob))
	assert.Equal(t, []string{"MODERATION BAN"}, s.news(bom))
	assert.Empty(t, s.news(s.keeper))
}

func TestMentionInABoardThatTheUserCannotReadGivesNoNotificationAndNoMail(t *testing.T) {
	t.Parallel()
	site, inbox := st.StartWithMail(t)
	s := moderatedSite{Site: site, t: t, admin: site.Admin(), ann: site.SignUp("ann"), board: site.General()}
	const address = "ann@madang.example"
	s.ann.ConfirmEmail(inbox, address)
	s.ann.Ask(mailMentions, nil)
	awaitMail := func() {
		s.Settle()
		s.Clock.Advance(5 * time.Minute)
		st.Eventually(t, func(t *assert.CollectT) { assert.Zero(t, s.Rows("notification", "inboxes WHERE due_at IS NOT NULL")) })
	}

	s.admin.Comment(s.admin.Post(s.staffBoard("staff"), "Secret @ann"), "", "Secret too, @ann")
	awaitMail()
	assert.Empty(t, unreadNow(t, s.ann))
	assert.Len(t, inbox.To(address), 1, "only the confirmation")

	s.admin.Post(s.board, "Public @ann")
	awaitMail()
	got := inbox.Next(address)
	assert.Contains(t, got.Text, "admin mentioned you\n> Public @ann\n")
	assert.NotContains(t, got.Text+got.HTML, "Secret")

	path := strings.TrimPrefix(strings.Trim(got.Header.Get("List-Unsubscribe"), "<>"), mailtest.PublicURL)
	kinds := func() string {
		return s.ann.Ask(`{ viewer { mailedNotifications } }`, nil).Get("viewer.mailedNotifications").Raw
	}
	assert.Contains(t, s.Request(http.MethodGet, path, "", "Accept-Language: ko").Text, "수신 거부")
	assert.Equal(t, `["MENTION"]`, kinds())
	assert.Equal(t, http.StatusOK, s.Request(http.MethodPost, path, "List-Unsubscribe=One-Click", "Content-Type: application/x-www-form-urlencoded").Status)
	assert.Equal(t, `[]`, kinds())
}

func TestMentionThatIsAddedRemovedAndAddedAgainNotifiesOnceAndAQuotedOneNever(t *testing.T) {
	t.Parallel()
	s := startModerated(t)
	article := s.ann.Post(s.board, "Nobody")
	for _, post := range []string{article, s.ann.Comment(article, "", "Nobody")} {
		rewrite(s.ann, post, "> @keeper\n\n@bob")
		assert.Equal(t, []string{"MENTION ann > @keeper @bob"}, s.news(s.bob))
		rewrite(s.ann, post, "Nobody")
		s.Settle()
		rewrite(s.ann, post, "@bob")
		assert.Empty(t, s.news(s.bob))
	}
	assert.Empty(t, s.news(s.keeper))
}

func TestBlockedUsersReplyIsInNeitherTheListNorTheCount(t *testing.T) {
	t.Parallel()
	s := startModerated(t)
	article := s.admin.Post(s.board, "Spring")
	comment := s.ann.Comment(article, "", "Mine")
	s.bob.Comment(article, comment, "Before")
	s.Settle()
	require.Len(t, unreadNow(t, s.ann), 1)

	assert.JSONEq(t, `{"handle": "bob", "viewerBlocks": true}`, s.ann.Ask(blockMutation, st.Vars{"id": s.bob.ID}).Get("blockUser.user").Raw)
	assert.Empty(t, unreadNow(t, s.ann), "as soon as the block has returned")
	s.bob.Comment(article, comment, "After")
	s.keeper.Comment(article, comment, "Welcome")
	assert.Equal(t, []string{"REPLY keeper Welcome"}, s.news(s.ann))
	assert.Empty(t, s.news(s.bob))
}

func TestPostThatIsHiddenOrDeletedLeavesTheListAndTheLiveCountOfAnotherProcess(t *testing.T) {
	t.Parallel()
	first, second := st.StartPair(t)
	admin, ann, bob := first.Admin(), first.SignUp("ann"), first.SignUp("bob")
	article := admin.Post(first.General(), "Spring")
	parent := ann.Comment(article, "", "Mine")
	bells := []*st.Subscription{ann.Subscribe(bellSubscription, nil), ann.On(second).Subscribe(bellSubscription, nil)}
	ring := func(count string) {
		for _, bell := range bells {
			bell.Until("data.unreadNotificationCount", count)
		}
	}
	ring("0")
	hidden, deleted := bob.Comment(article, parent, "Hidden"), bob.Comment(article, parent, "Deleted")
	ring("2")

	hide := admin.Ask(hideMutation, st.Vars{"ids": []string{hidden}}).Get("done.action.id").Str
	assert.Equal(t, []string{"REPLY bob Deleted"}, unreadNow(t, ann))
	ring("1")
	bob.Ask(st.DeleteComment, st.Vars{"id": deleted})
	assert.Empty(t, unreadNow(t, ann))
	ring("0")
	admin.Ask(undoMutation, st.Vars{"id": hide})
	assert.Equal(t, []string{"REPLY bob Hidden"}, unreadNow(t, ann))
	ring("1")
	admin.Ask(setReaders, st.Vars{"id": first.General(), "readers": "STAFF"})
	assert.Empty(t, unreadNow(t, ann))
	ring("0")
}

func TestHeldPostNotifiesWhenItIsApprovedAsItThenReads(t *testing.T) {
	t.Parallel()
	s := startModerated(t)
	s.holdWords("casino")
	cy := s.SignUp("cy")
	article, comment := s.bob.Post(s.board, "casino @admin"), s.bob.Comment(s.ann.Post(s.board, "Spring"), "", "casino @cy")
	rewrite(s.bob, article, "casino @cy")
	s.Settle()
	assert.Zero(t, s.Rows("notification", "notifications"))

	s.approve(article, comment)
	assert.Equal(t, []string{"COMMENT bob casino @cy"}, s.news(s.ann))
	assert.Equal(t, []string{"MENTION bob casino @cy", "MENTION bob casino @cy"}, s.news(cy))
	assert.ElementsMatch(t, []string{"MODERATION APPROVE casino @cy", "MODERATION APPROVE casino @cy"}, s.news(s.bob))
	assert.Empty(t, s.news(s.admin))
}

func TestPostsFromBeforeAnUpgradeNotifyOnlyThoseWhomAnEditAdds(t *testing.T) {
	t.Parallel()
	s := startModerated(t)
	s.holdWords("casino")
	cy := s.SignUp("cy")
	article, edited := s.ann.Post(s.board, "@cy"), s.ann.Post(s.board, "Nobody")
	rewrite(s.ann, edited, "@cy")
	comment, held := s.bob.Comment(article, "", "@cy"), s.bob.Comment(article, "", "casino")
	s.Settle()
	for _, table := range []string{"notifications", "inboxes", "beginnings"} { // The database is now as an upgrade makes it.
		s.Exec("notification", "DELETE FROM "+table)
	}
	s.Restart()

	s.keeper.Ask(lockMutation, st.Vars{"id": edited})
	s.undo(s.hide(article, comment))
	rewrite(s.ann, article, "Nobody")
	rewrite(s.ann, article, "@cy @admin")
	rewrite(s.bob, comment, "casino @cy @admin")
	s.approve(comment, held)
	assert.Empty(t, s.news(cy))
	assert.ElementsMatch(t, []string{"MENTION ann @cy @admin", "MENTION bob casino @cy @admin"}, s.news(s.admin))
	assert.ElementsMatch(t, []string{"COMMENT bob casino", "MODERATION HIDE @cy @admin"}, s.news(s.ann))
}

func TestRebuildRepairsLikersBlocksAndErasures(t *testing.T) {
	t.Parallel()
	s := startModerated(t)
	article, leaver := s.ann.Post(s.board, "Spring"), s.SignUp("leaver")
	for _, user := range []*st.Client{s.bob, leaver} {
		user.Ask(st.Like, st.Vars{"id": article})
		user.Ask(st.Follow, st.Vars{"id": s.ann.ID})
	}
	s.Settle()
	leaver.Ask(deleteAccount, st.Vars{"posts": false})
	awaitErasure(t, s.Site)
	assert.ElementsMatch(t, []string{"LIKE bob Spring", "FOLLOW bob"}, unreadNow(t, s.ann))
	require.Empty(t, differences(t, s.Site, false))

	ann, bob, gone := graph.ParseUserID(s.ann.ID), graph.ParseUserID(s.bob.ID), graph.ParseUserID(leaver.ID)
	s.Exec("notification", "UPDATE notifications SET actor_count = 9 WHERE kind = 'LIKE'")
	s.Exec("notification", "UPDATE notifications SET actor_id = ? WHERE kind = 'FOLLOW'", gone)
	s.Insert("follow", "blocks (id, user_id, blocked_id)", [][]any{{1, ann, bob}, {2, bob, gone}})
	damage := []string{"likers of a notification", "notifications of a deleted account", "block", "follows and blocks of a deleted account"}
	assert.ElementsMatch(t, damage, differences(t, s.Site, false))
	assert.ElementsMatch(t, damage, differences(t, s.Site, true))
	s.Settle()
	assert.Empty(t, differences(t, s.Site, false))
	assert.Equal(t, 1, s.Rows("notification", "notifications WHERE actor_count = 1"))
	assert.Zero(t, s.ann.Ask(`{ viewer { followerCount } }`, nil).Get("viewer.followerCount").Int())
}
