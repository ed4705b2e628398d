package e2e

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	st "madang/e2e/sitetest"
	"madang/internal/apitest"
)

// These are entries of the queue, as queued writes them.
const (
	notQueued    = ""
	onlyHeld     = "[true,0]"
	reportedOnce = "[false,1]"
)

func TestHeldPostsWaitForStaff(t *testing.T) {
	t.Parallel()
	s := startModerated(t)
	follow(s.bob, s.ann)
	s.holdWords("casino")
	live, held, hidden := []string{"LIVE", "LIVE"}, []string{"HELD", "HELD"}, []string{"HIDDEN", "HIDDEN"}

	t.Run("a review word holds a member's post until it is approved", func(t *testing.T) {
		open := s.keeper.Post(s.board, "staff may write casino")
		posts := []string{s.ann.Post(s.board, "ＣＡＳ\u200bino"), s.ann.Comment(open, "", "Casino!")}
		article, written := posts[0], postFields(s.ann, posts[0], "createdAt").Raw
		s.later()
		newer := s.ann.Post(s.board, "harmless")
		assert.Equal(t, []string{onlyHeld, onlyHeld}, s.queued(posts...))
		for _, by := range []*st.Client{s.ann, s.keeper} {
			assert.Equal(t, held, postStates(by, posts...))
			assert.Empty(t, listsWith(by, article))
			assert.Equal(t, "[]", by.Ask(`{ user(handle: "ann") { comments { nodes { id } } } }`, nil).Get("user.comments.nodes").Raw)
			assert.Equal(t, "FORBIDDEN", by.Refusal(st.Like, st.Vars{"id": article}))
			assert.Equal(t, "FORBIDDEN", by.Refusal(likeAComment, st.Vars{"id": posts[1]}))
			assert.Equal(t, "FORBIDDEN", by.Refusal(st.CreateComment, st.Vars{"input": st.Vars{"articleId": article, "body": "x"}}))
		}
		assert.Equal(t, []string{"", ""}, postStates(s.bob, posts...))
		assert.Equal(t, "NOT_FOUND", s.bob.Refusal(st.Like, st.Vars{"id": article}))
		assert.Equal(t, `[0,[]]`, s.threadOf(open))
		assert.EqualValues(t, 2, s.bob.Ask(boardSize, nil).Get("board.articleCount").Int())

		s.approve(posts[0], posts[1], newer)
		s.bob.Ask(st.Like, st.Vars{"id": article})
		assert.Equal(t, []string{notQueued, notQueued}, s.queued(posts...))
		assert.Equal(t, `[1,["Casino!"]]`, s.threadOf(open))
		assert.ElementsMatch(t, everyList, listsWith(s.bob, article))
		assert.Equal(t, written, postFields(s.bob, article, "createdAt").Raw)
		assert.Equal(t, [][]string{{newer, article, open}}, boardPages(s.bob, 10))
	})

	t.Run("a post that is edited into spam is held, with its earlier version in reach of its report", func(t *testing.T) {
		open := s.bob.Post(s.board, "hello")
		posts := []string{postLiked(s.ann, s.board), s.ann.Comment(open, "", "hello")}
		for i, mutation := range []string{st.UpdateArticle, commentUpdate} {
			s.bob.Ask(reportMutation, st.Vars{"id": posts[i]})
			s.ann.Ask(mutation, editOf(posts[i], 1, "casino"))
		}
		assert.Equal(t, []string{"[true,1]", "[true,1]"}, s.queued(posts...))
		assert.Equal(t, []string{"", ""}, postStates(s.bob, posts...))
		assert.Empty(t, listsWith(s.bob, posts[0]))
		assert.Equal(t, `[0,[]]`, s.threadOf(open))
		queue := s.keeper.Ask(`{ moderationQueue(first: 5) { nodes { post {
			... on Article { now: body revisions { body } } ... on Comment { text: body revisions { body } } } } } }`, nil)
		assert.ElementsMatch(t, []string{`{"now":"casino","revisions":[{"body":"hello"}]}`, `{"text":"casino","revisions":[{"body":"hello"}]}`},
			st.Strings(queue.Get("moderationQueue.nodes.#.post")))
	})

	t.Run("neither an edit nor a hide and its undo releases a post", func(t *testing.T) {
		posts := []string{s.ann.Post(s.board, "casino"), s.ann.Comment(s.bob.Post(s.board, "hello"), "", "casino")}
		s.ann.Ask(st.UpdateArticle, editOf(posts[0], 1, "harmless"))
		s.ann.Ask(commentUpdate, editOf(posts[1], 1, "harmless"))
		assert.Equal(t, held, postStates(s.ann, posts...))

		hide := s.hide(posts...)
		assert.Equal(t, []string{notQueued, notQueued}, s.queued(posts...))
		s.approve(posts...)
		assert.Equal(t, hidden, postStates(s.ann, posts...))
		s.undo(hide)
		assert.Equal(t, held, postStates(s.ann, posts...))
		assert.Equal(t, []string{onlyHeld, onlyHeld}, s.queued(posts...))
		s.approve(posts...)
		assert.Equal(t, live, postStates(s.bob, posts...))
	})

	t.Run("a post that was edited into spam while hidden is held after the undo", func(t *testing.T) {
		posts := []string{s.ann.Post(s.board, "hello"), s.ann.Comment(s.bob.Post(s.board, "hello"), "", "hello")}
		hide := s.hide(posts...)
		s.ann.Ask(st.UpdateArticle, editOf(posts[0], 1, "casino"))
		s.ann.Ask(commentUpdate, editOf(posts[1], 1, "casino"))
		s.undo(hide)
		assert.Equal(t, held, postStates(s.ann, posts...))
		assert.Equal(t, []string{onlyHeld, onlyHeld}, s.queued(posts...))
	})

	t.Run("held posts leave the queue when they or their article are deleted", func(t *testing.T) {
		doomed, kept := s.bob.Post(s.board, "hello"), s.bob.Post(s.board, "hello")
		posts := []string{s.ann.Post(s.board, "casino"), s.ann.Comment(kept, "", "casino"), s.ann.Comment(doomed, "", "casino"), s.ann.Comment(kept, "", "casino")}
		require.Equal(t, []string{onlyHeld, onlyHeld, onlyHeld, onlyHeld}, s.queued(posts...))
		s.ann.Ask(st.DeleteArticle, st.Vars{"id": posts[0]})
		s.ann.Ask(st.DeleteComment, st.Vars{"id": posts[1]})
		s.bob.Ask(st.DeleteArticle, st.Vars{"id": doomed})
		assert.Equal(t, []string{notQueued, notQueued, notQueued, onlyHeld}, s.queued(posts...))
		s.approve(posts...)
		assert.Equal(t, []string{"", "", "", "LIVE"}, postStates(s.ann, posts...))
	})

	t.Run("a new member's posts are held until one is approved", func(t *testing.T) {
		s.admin.Ask(reviewMutation, st.Vars{"input": st.Vars{"reviewNewMembers": true}})
		novice, open := s.SignUp("novice"), s.ann.Post(s.board, "by an older member")
		posts := []string{novice.Post(s.board, "first"), novice.Comment(open, "", "second")}
		assert.Equal(t, held, postStates(novice, posts...))
		s.hide(posts[0])
		s.approve(posts[0])
		assert.Equal(t, []string{"HELD"}, postStates(novice, novice.Post(s.board, "third")), "a post that was turned down ends no probation")

		s.approve(posts[1])
		assert.Equal(t, live, postStates(s.bob, novice.Post(s.board, "fourth"), novice.Comment(open, "", "fifth")))
	})
	s.assertNothingToRepair()
}

func TestQueueFollowsReports(t *testing.T) {
	t.Parallel()
	s := startModerated(t)
	s.holdWords("casino")
	report := func(by *st.Client, posts ...string) {
		for _, post := range posts {
			assert.Equal(t, post, by.Ask(reportMutation, st.Vars{"id": post}).Get("reportPost.postId").Str)
		}
	}

	t.Run("it pages through held and reported posts, the oldest first", func(t *testing.T) {
		posts := []string{s.ann.Post(s.board, "hello")}
		for _, body := range []string{"casino", "hello"} {
			s.later()
			posts = append(posts, s.ann.Comment(posts[0], "", body))
			s.later()
			posts = append(posts, s.ann.Post(s.board, body))
		}
		report(s.bob, posts[4], posts[3], posts[0])
		report(s.admin, posts[0])
		s.Settle()

		const query = `query($after: String) { moderationQueue(first: 2, after: $after) { totalCount nodes { postId } pageInfo { hasNextPage endCursor } } }`
		assert.Equal(t, [][]string{posts[:2], posts[2:4], posts[4:]}, apitest.PageFields(s.keeper.Pages(query, nil, "moderationQueue"), "postId"))
		assert.Equal(t, []string{"[false,2]", onlyHeld, onlyHeld, reportedOnce, reportedOnce}, s.queued(posts...))
		cursor := s.keeper.Ask(query, nil).Get("moderationQueue.pageInfo.endCursor").Str
		s.approve(posts[1])
		next := s.keeper.Ask(query, st.Vars{"after": cursor}).Get("moderationQueue")
		assert.Equal(t, posts[2:4], st.Strings(next.Get("nodes.#.postId")), "a cursor outlives its post's stay")
		assert.EqualValues(t, 4, next.Get("totalCount").Int())
		assert.Equal(t, "BAD_USER_INPUT after", s.keeper.Refusal(query, st.Vars{"after": "nonsense"}))
		assert.Equal(t, "FORBIDDEN", s.bob.Refusal(query, nil))
		assert.Equal(t, "UNAUTHENTICATED", s.Guest().Refusal(query, nil))
	})

	t.Run("a user's second report replaces the first", func(t *testing.T) {
		article := s.ann.Post(s.board, "hello")
		s.bob.Ask(reportMutation, st.Vars{"id": article, "note": "first"})
		s.later()
		s.admin.Ask(reportMutation, st.Vars{"id": article, "reason": "OTHER", "note": "why"})
		s.later()
		s.bob.Ask(reportMutation, st.Vars{"id": article, "reason": "ABUSE"})
		queue := s.keeper.Ask(`{ moderationQueue(first: 10) { nodes { postId reports { reason note reporter { handle } } } } }`, nil)
		assert.JSONEq(t, `[{"reason":"ABUSE","note":null,"reporter":{"handle":"bob"}},{"reason":"OTHER","note":"why","reporter":{"handle":"admin"}}]`,
			queue.Get(fmt.Sprintf("moderationQueue.nodes.#(postId==%q).reports", article)).Raw)
	})

	t.Run("a hide or a purge closes reports until its undo, and a dismissal for good", func(t *testing.T) {
		posts := []string{s.ann.Post(s.board, "hello"), s.ann.Comment(s.bob.Post(s.board, "hello"), "", "hello")}
		report(s.bob, posts...)
		for _, act := range []func() string{func() string { return s.hide(posts...) }, func() string { return s.purge(s.ann) }} {
			action := act()
			assert.Equal(t, []string{notQueued, notQueued}, s.queued(posts...))
			assert.Equal(t, "NOT_FOUND", s.bob.Refusal(reportMutation, st.Vars{"id": posts[0]}))
			s.undo(action)
			assert.Equal(t, []string{reportedOnce, reportedOnce}, s.queued(posts...))
		}
		s.act(dismissMutation, st.Vars{"id": posts[0]})
		s.undo(s.hide(posts...))
		assert.Equal(t, []string{notQueued, reportedOnce}, s.queued(posts...))
		report(s.bob, posts[0])
		assert.Equal(t, []string{reportedOnce, reportedOnce}, s.queued(posts...))
	})

	t.Run("closed reports stay closed when the hidden comment goes with its article", func(t *testing.T) {
		article := s.bob.Post(s.board, "hello")
		comment := s.ann.Comment(article, "", "hello")
		report(s.bob, comment)
		hide := s.hide(comment)
		s.bob.Ask(st.DeleteArticle, st.Vars{"id": article})
		s.assertNothingToRepair()
		s.undo(hide)
		assert.Equal(t, []string{notQueued}, s.queued(comment))
	})

	t.Run("the report of a deleted post can still be closed", func(t *testing.T) {
		article := s.ann.Post(s.board, "hello")
		posts := []string{article, s.ann.Comment(article, "", "deleted"), s.ann.Comment(article, "", "gone with its article")}
		report(s.bob, posts...)
		s.ann.Ask(st.DeleteComment, st.Vars{"id": posts[1]})
		s.ann.Ask(st.DeleteArticle, st.Vars{"id": article})
		assert.Equal(t, []string{reportedOnce, reportedOnce, reportedOnce}, s.queued(posts...))
		queue := s.keeper.Ask(`{ moderationQueue { nodes { postId post { __typename } } } }`, nil)
		for _, post := range posts {
			assert.Equal(t, "null", queue.Get(fmt.Sprintf("moderationQueue.nodes.#(postId==%q).post", post)).Raw)
			dismissed := s.keeper.Ask(`mutation($id: ID!) { dismissReports(postId: $id) { action { user { handle } } } }`, st.Vars{"id": post})
			assert.Equal(t, "ann", dismissed.Get("dismissReports.action.user.handle").Str, "the log still leads to the author")
		}
		assert.Equal(t, []string{notQueued, notQueued, notQueued}, s.queued(posts...))
	})
	s.assertNothingToRepair()
}

func TestApprovalReleasesOnlyTheTextThatStaffRead(t *testing.T) {
	t.Parallel()
	s := startModerated(t)
	s.admin.Ask(reviewMutation, st.Vars{"input": st.Vars{"reviewNewMembers": true}})
	newcomer := s.SignUp("newcomer")
	article := newcomer.Post(s.board, "harmless")
	editTo := func(version int) {
		newcomer.Ask(st.UpdateArticle, st.Vars{"input": st.Vars{"id": article, "expectedVersion": version - 1, "body": "spam"}})
	}
	stateOf := func(id string) string { return postFields(s.keeper, id, "state").Get("state").Str }
	const approve = `mutation($id: ID!, $read: [Int!]) { approvePosts(postIds: [$id], expectedVersions: $read) { __typename } }`
	editTo(2)
	assert.Equal(t, "EDITED_MEANWHILE", s.keeper.Reason(approve, st.Vars{"id": article, "read": []int{1}}))
	assert.Equal(t, "INVALID_REQUEST expectedVersions", s.keeper.Reason(approve, st.Vars{"id": article, "read": []int{2, 2}}))

	restore := s.Intercept("article/internal/approve_articles", func(request *http.Request, next http.RoundTripper) (*http.Response, error) {
		editTo(3)
		return next.RoundTrip(request)
	})
	s.keeper.Ask(approve, st.Vars{"id": article, "read": []int{2}})
	restore()
	assert.Equal(t, "HELD", stateOf(article), "an edit overtook the approval")
	assert.Equal(t, "HELD", stateOf(newcomer.Post(s.board, "another")), "nothing of theirs was approved")

	s.keeper.Ask(approve, st.Vars{"id": article, "read": []int{3}})
	assert.Equal(t, "LIVE", stateOf(article))
}
