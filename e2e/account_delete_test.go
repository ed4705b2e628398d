package e2e

import (
	"database/sql"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"madang/cmd/madang/site"
	"madang/contract/event"
	st "madang/e2e/sitetest"
	"madang/graph"
	"madang/internal/admin/verify"
	"madang/internal/ids"
	"madang/internal/mail/mailtest"
	"madang/internal/teststores"
)

const deleteAccount = `mutation($posts: Boolean!, $password: String! = "` + st.Password + `") {
	deleteAccount(password: $password, deletePosts: $posts) { deletedId } }`

// awaitErasure lets the minute pass in which a deleted user's writes could still land.
func awaitErasure(t *testing.T, s *st.Site) {
	s.Settle()
	s.Clock.Advance(time.Minute + time.Second)
	st.Eventually(t, func(t *assert.CollectT) {
		s.Clock.Advance(time.Second)
		require.Zero(t, s.Rows("account", "deletions WHERE due_at IS NOT NULL"))
	})
	s.Settle()
}

func differences(t *testing.T, s *st.Site, repair bool) (listed []string) {
	require.NoError(t, s.Verify(t.Context(), repair, func(note verify.Note) {
		if note.Difference != nil {
			listed = append(listed, note.Difference.What)
		}
	}))
	return listed
}

// storedText is every value of every table and of every key in Redis.
func storedText(t *testing.T, s *st.Site) string {
	var all strings.Builder
	listTables := "SHOW TABLES"
	if s.Stores.MySQL == "" {
		listTables = "SELECT name FROM sqlite_schema WHERE type = 'table'"
	}
	for _, subgraph := range site.Subgraphs(s.Settings(), site.Environment{}) {
		for _, key := range s.RedisKeys(subgraph.Name) {
			// A key has one type, and the other reads fail.
			fmt.Fprintln(&all, key, s.Redis.HGetAll(t.Context(), key).Val(), s.Redis.Get(t.Context(), key).Val(), s.Redis.ZRange(t.Context(), key, 0, -1).Val())
		}
		if subgraph.Database == nil {
			continue
		}
		db := s.Database(subgraph.Name)
		for _, table := range valuesOf(t, db, listTables) {
			fmt.Fprintln(&all, valuesOf(t, db, "SELECT * FROM `"+table+"`"))
		}
		require.NoError(t, db.Close())
	}
	return all.String()
}

func valuesOf(t *testing.T, db *sql.DB, query string) (values []string) {
	rows, err := db.QueryContext(t.Context(), query)
	require.NoError(t, err)
	defer rows.Close()
	columns, err := rows.Columns()
	require.NoError(t, err)
	for rows.Next() {
		row := make([]any, len(columns))
		for i := range row {
			row[i] = new(sql.NullString)
		}
		require.NoError(t, rows.Scan(row...))
		for _, value := range row {
			values = append(values, value.(*sql.NullString).String)
		}
	}
	require.NoError(t, rows.Err())
	return values
}

func TestDeletedAccountLeavesNoTextInAnyStore(t *testing.T) {
	t.Parallel()
	inbox := mailtest.New(t)
	s := st.StartOnRedis(t, st.MailFlags(inbox.Settings())...)
	board, leaver, friend := s.General(), s.SignUp("zqhandle"), s.SignUp("friend")
	leaver.ConfirmEmail(inbox, "zqaddress@madang.example")
	leaver.Ask(`mutation { updateProfile(input: {displayName: "zqname", bio: "zqbio"}) { __typename } }`, nil)
	friends := friend.Post(board, "a friend's")
	article := leaver.Post(board, "zqdraft")
	leaver.Ask(st.UpdateArticle, st.Vars{"input": st.Vars{"id": article, "expectedVersion": 1, "title": "zqtitle", "body": "zqbody " + strings.Repeat("and zqlong ", 2000)}})
	comment := leaver.Comment(friends, "", "zqcomment")
	reply := friend.Comment(friends, comment, "a reply")
	leaver.Ask(reportMutation, st.Vars{"id": friends, "note": "zqnote"})
	page := `query($own: ID!, $other: ID!) { own: article(id: $own) { title body author { handle bio } }
		other: article(id: $other) { comments { nodes { id deleted body author { handle } } } } }`
	about := st.Vars{"own": article, "other": friends}
	friend.Ask(page, about)
	s.Settle()
	secrets := []string{"zqhandle", "zqaddress", "zqname", "zqbio", "zqdraft", "zqtitle", "zqbody", "zqlong", "zqcomment", "zqnote"}
	before := storedText(t, s)
	for _, secret := range secrets {
		require.Contains(t, before, secret)
	}

	assert.Equal(t, leaver.ID, leaver.Ask(deleteAccount, st.Vars{"posts": true}).Get("deleteAccount.deletedId").Str)

	assert.JSONEq(t, `{"viewer": null, "user": null, "node": null}`,
		leaver.Ask(`query($id: ID!) { viewer { id } user(handle: "zqhandle") { id } node(id: $id) { id } }`, st.Vars{"id": leaver.ID}).Raw)
	awaitErasure(t, s)
	assert.JSONEq(t, fmt.Sprintf(`{"own": null, "other": {"comments": {"nodes": [
		{"id": %q, "deleted": true, "body": null, "author": null}, {"id": %q, "deleted": false, "body": "a reply", "author": {"handle": "friend"}}]}}}`,
		comment, reply), friend.Ask(page, about).Raw)
	after := storedText(t, s)
	for _, secret := range secrets {
		assert.False(t, strings.Contains(after, secret), "a table or a key has %s", secret)
		st.Eventually(t, func(c *assert.CollectT) {
			assert.False(c, teststores.FilesHold(t, s.Stores.Folder, secret), "a file has %s", secret)
		})
	}
	assert.Empty(t, differences(t, s, false))
	assert.Equal(t, "TAKEN", s.Guest().Reason(st.SignUp, st.Vars{"input": st.Vars{"handle": "ZQHandle", "password": st.Password}}))
}

func TestKeptPostsLoseTheirAuthorAndTheirHistory(t *testing.T) {
	t.Parallel()
	s := st.Start(t)
	admin, leaver, friend := s.Admin(), s.SignUp("leaver"), s.SignUp("friend")
	friend.Ask(st.Follow, st.Vars{"id": leaver.ID})
	article := leaver.Post(s.General(), "first thoughts")
	leaver.Ask(st.UpdateArticle, st.Vars{"input": st.Vars{"id": article, "expectedVersion": 1, "body": "second thoughts"}})
	comment := leaver.Comment(article, "", "first word")
	leaver.Ask(`mutation($id: ID!) { updateComment(input: {id: $id, expectedVersion: 1, body: "last word"}) { __typename } }`, st.Vars{"id": comment})
	ban := admin.Ask(banMutation, st.Vars{"input": st.Vars{"userId": leaver.ID}}).Get("done.action.id").Str
	s.Settle()

	leaver.Ask(deleteAccount, st.Vars{"posts": false})
	awaitErasure(t, s)

	page := `query($id: ID!) { article(id: $id) { body version author { id } revisions { body }
		comments { nodes { body version author { id } revisions { body } } } } }`
	const shown = `{"article": {"body": "second thoughts", "version": 2, "author": null, "revisions": %s,
		"comments": {"nodes": [{"body": "last word", "version": 2, "author": null, "revisions": %[1]s}]}}}`
	assert.JSONEq(t, fmt.Sprintf(shown, "[]"), admin.Ask(page, st.Vars{"id": article}).Raw)
	assert.JSONEq(t, fmt.Sprintf(shown, "null"), s.Guest().Ask(page, st.Vars{"id": article}).Raw, "a guest is not the author of a post that has none")
	assert.Empty(t, friend.Ask(`{ homeTimeline { nodes { id } } }`, nil).Get("homeTimeline.nodes").Array())

	assert.Equal(t, "NO_USER", admin.Reason(undoMutation, st.Vars{"id": ban}))
	// A ban that was still at work must come to an end without its user.
	s.Exec("moderation", "UPDATE actions SET stage = 0, due_at = ?", time.Unix(1, 0).UTC())
	friend.Ask(st.Like, st.Vars{"id": article})
	friend.Comment(article, comment, "still open")
	admin.Ask(hideMutation, st.Vars{"ids": []string{article}})
	assert.JSONEq(t, `{"article": null}`, s.Guest().Ask(page, st.Vars{"id": article}).Raw)
	st.Eventually(t, func(t *assert.CollectT) { assert.Zero(t, s.Rows("moderation", "actions WHERE due_at IS NOT NULL")) })
	s.Settle()
	assert.Empty(t, differences(t, s, false))
}

func TestDeletingAnAccountNeedsItsPasswordAndAnotherAdmin(t *testing.T) {
	t.Parallel()
	s := st.Start(t)
	admin, heir, keep := s.Admin(), s.SignUp("heir"), st.Vars{"posts": false}
	assert.Equal(t, "WRONG_PASSWORD password", heir.Reason(deleteAccount, st.Vars{"posts": true, "password": "not the password"}))
	assert.Equal(t, "API_TOKEN", s.APIToken(heir, false).Reason(deleteAccount, keep))
	assert.Equal(t, "LAST_ADMIN", admin.Reason(deleteAccount, keep))

	admin.Ask(st.SetUserRole, st.Vars{"id": heir.ID, "role": "ADMIN"})
	both, reasons := []*st.Client{admin, heir}, make([]string, 2)
	st.Together(2, func(i int) { reasons[i] = both[i].Reason(deleteAccount, keep) })
	assert.ElementsMatch(t, []string{"", "LAST_ADMIN"}, reasons)
}

func TestCountsEqualTheirListsAfterADeletionAmidFanOutsAndLikes(t *testing.T) {
	t.Parallel()
	s := st.Start(t)
	board, leaver, crowd := s.General(), s.SignUp("leaver"), s.Crowd(4)
	stays := crowd[0].Post(board, "stays")
	remark := crowd[0].Comment(stays, "", "stays too")
	var own []string
	for _, member := range crowd {
		member.Ask(st.Follow, st.Vars{"id": leaver.ID})
		leaver.Ask(st.Follow, st.Vars{"id": member.ID})
	}
	for range 25 {
		own = append(own, leaver.Post(board, "goes"))
		leaver.Comment(stays, "", "goes")
	}
	leaver.Ask(st.Like, st.Vars{"id": stays})
	leaver.Ask(`mutation($id: ID!) { likeComment(commentId: $id) { __typename } }`, st.Vars{"id": remark})

	// Any of these may be refused, as its user or its article goes.
	st.Together(len(crowd)+2, func(i int) {
		switch i {
		case len(crowd):
			leaver.Ask(deleteAccount, st.Vars{"posts": true})
		case len(crowd) + 1:
			for range 10 {
				leaver.Send(st.CreateArticle, st.Vars{"input": st.Vars{"boardId": board, "body": "races"}})
			}
		default:
			for _, article := range own {
				crowd[i].Send(st.Like, st.Vars{"id": article})
			}
		}
	})
	awaitErasure(t, s)

	assert.JSONEq(t, `{
		"board": {"articleCount": 1, "articles": {"nodes": [{"likeCount": 0, "commentCount": 1, "comments": {"nodes": [{"likeCount": 0}]}}]}},
		"viewer": {"followerCount": 0, "followingCount": 0, "followers": {"nodes": []}, "following": {"nodes": []}},
		"homeTimeline": {"nodes": [{"body": "stays"}]}}`,
		crowd[0].Ask(`{
			board(slug: "general") { articleCount articles(first: 5) { nodes { likeCount commentCount comments(first: 5) { nodes { likeCount } } } } }
			viewer { followerCount followingCount followers { nodes { id } } following { nodes { id } } }
			homeTimeline { nodes { body } } }`, nil).Raw)
	assert.Empty(t, differences(t, s, false))
}

func TestLateEventAndRestoredPostDoNotBringADeletedUserBack(t *testing.T) {
	t.Parallel()
	s := st.Start(t)
	leaver := s.SignUp("leaver")
	id, article := graph.ParseUserID(leaver.ID), leaver.Post(s.General(), "stays")
	leaver.Ask(deleteAccount, st.Vars{"posts": false})
	awaitErasure(t, s)

	s.Publish(event.UserChanged.Event(ids.ID(0), event.UserChange{User: event.User{ID: id, Version: 9, Handle: "leaver"}}))
	assert.JSONEq(t, `{"node": null}`, s.Guest().Ask(`query($id: ID!) { node(id: $id) { id } }`, st.Vars{"id": leaver.ID}).Raw)

	s.Exec("article", "UPDATE articles SET author_id = ? WHERE id = ?", id, graph.ParseArticleID(article).ID)
	assert.Contains(t, differences(t, s, false), "erasure of a deleted account")
	differences(t, s, true)
	awaitErasure(t, s)
	assert.Zero(t, s.Rows("article", "articles WHERE author_id <> 0"))
}
