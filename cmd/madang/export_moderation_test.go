package main

import (
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// moderation is what moderate did, for TestImportedSiteAnswersAsTheExportedOneDid.
type moderation struct {
	// thread is a live article. spam is one that a purge hides, and halfHidden one that an unfinished action does.
	thread, spam, halfHidden, halfHiddenComment string
	purged                                      string
	posts, inForce                              []string
}

// What guests get of guestQuery. One comment is held, and another is hidden by an action that is never undone.
const (
	whileInForce = `{"spam": null, "halfHidden": null, "thread": {"likeCount": 0, "commentCount": 2, "locked": true, "pinned": true, "comments": {"nodes": [
		{"body": null, "likeCount": 0}, {"body": "answers spam", "likeCount": 0}, {"body": "was hidden once", "likeCount": 0}]}}}`
	onceUndone = `{"spam": {"commentCount": 1}, "halfHidden": {"commentCount": 0},
		"thread": {"likeCount": 1, "commentCount": 5, "locked": true, "pinned": true, "comments": {"nodes": [
		{"body": "spam", "likeCount": 0}, {"body": "answers spam", "likeCount": 1}, {"body": null, "likeCount": 0}, {"body": "spam below a delete", "likeCount": 0},
		{"body": "was hidden once", "likeCount": 0}, {"body": "half hidden", "likeCount": 0}]}}}`
)

func (m *moderation) guestQuery() string {
	return fmt.Sprintf(`{ spam: article(id: %q) { commentCount } halfHidden: article(id: %q) { commentCount }
		thread: article(id: %q) { likeCount commentCount locked pinned comments { nodes { body likeCount } } } }`, m.spam, m.halfHidden, m.thread)
}

func (s *server) hide(admin string, posts ...string) (action string) {
	return s.mutate(admin, `hidePosts(input: {postIds: ["%s"], reason: "Off topic"}) { made: action { id } }`, strings.Join(posts, `", "`))
}

func (s *server) undo(admin, action string) {
	s.mutate(admin, `undoModeration(id: %q) { __typename }`, action)
}

// moderate leaves every kind of row that staff can, and returns once the log and the queue have caught up.
func (s *server) moderate(admin, member string) *moderation {
	m := &moderation{}
	board := s.mutate(admin, `createBoard(input: {slug: "watched", name: "Watched", position: -1}) { made: board { id } }`)
	post := func(token, board, body string) string {
		m.posts = append(m.posts, s.mutate(token, `createArticle(input: {boardId: %q, body: %q}) { made: article { id } }`, board, body))
		return m.posts[len(m.posts)-1]
	}
	reply := func(token, parent, body string) string {
		m.posts = append(m.posts, s.reply(token, m.thread, parent, body))
		return m.posts[len(m.posts)-1]
	}
	report := func(post string) {
		s.mutate(member, `reportPost(input: {postId: %q, reason: SPAM, note: "Look"}) { __typename }`, post)
	}
	purged := s.ask("", `mutation { signUp(input: {handle: "purged", password: "long enough"}) { token user { id } } }`).Get("signUp")
	spammer := purged.Get("token").Str
	m.purged = purged.Get("user.id").Str

	m.thread, m.spam, m.halfHidden = post(member, board, "draft"), post(spammer, board, "spam"), post(member, board, "half hidden")
	s.mutate(member, `updateArticle(input: {id: %q, expectedVersion: 1, body: "thread"}) { __typename }`, m.thread)
	s.reply(member, m.spam, "", "goes out of sight with it")
	answer := reply(member, reply(spammer, "", "spam"), "answers spam")
	deleted := reply(member, "", "deleted")
	reply(spammer, deleted, "spam below a delete")
	s.mutate(member, `deleteComment(id: %q) { __typename }`, deleted)
	s.mutate(spammer, `likeArticle(articleId: %q) { __typename }`, m.thread)
	s.mutate(spammer, `likeComment(commentId: %q) { __typename }`, answer)
	restored := reply(member, "", "draft")
	s.mutate(member, `updateComment(input: {id: %q, expectedVersion: 1, body: "was hidden once"}) { __typename }`, restored)
	m.halfHiddenComment = reply(member, "", "half hidden")
	report(m.spam)
	report(restored)

	s.mutate(admin, `updateSite(input: {reviewWords: ["casino"], rules: "Be *kind*."}) { __typename }`)
	post(member, board, "a held casino")
	reply(member, "", "a held casino")
	turnedDown := post(member, board, "a casino that is turned down")
	s.mutate(admin, `approvePosts(postIds: [%q]) { __typename }`, post(member, board, "an approved casino"))
	s.undo(admin, s.hide(admin, restored, m.thread))
	s.hide(admin, reply(spammer, "", "hidden twice"))
	m.inForce = []string{
		s.hide(admin, turnedDown),
		s.mutate(admin, `banUser(input: {userId: %q, reason: "Spam", until: "2100-01-01T00:00:00Z", hidePosts: true}) { made: action { id } }`, m.purged),
	}

	// The deleted board is still in the ID of an article that was moved off it.
	gone := s.mutate(admin, `createBoard(input: {slug: "gone", name: "Gone"}) { made: board { id } }`)
	old := s.mutate(admin, `createBoard(input: {slug: "old", name: "Old", writers: STAFF}) { made: board { id } }`)
	s.mutate(admin, `moveArticle(articleId: %q, boardId: %q) { __typename }`, post(member, gone, "outlives its board"), old)
	s.mutate(admin, `deleteBoard(id: %q) { __typename }`, gone)
	s.mutate(admin, `updateBoard(input: {id: %q, archived: true}) { __typename }`, old)
	s.mutate(admin, `setArticleLocked(articleId: %q, locked: true) { __typename }`, m.thread)
	s.mutate(admin, `setArticlePinned(articleId: %q, pinned: true) { __typename }`, m.thread)

	require.EventuallyWithT(s.t, func(t *assert.CollectT) {
		data := s.ask(admin, `{ moderationLog { nodes { kind finished } } moderationQueue { nodes { held } } }`)
		// The first two are the demo's, and the next two are by wearIn.
		assert.ElementsMatch(t, []any{"SET_ROLE", "PIN", "MOVE", "BAN", "APPROVE", "HIDE", "HIDE", "HIDE", "BAN", "MOVE", "LOCK", "PIN"},
			data.Get("moderationLog.nodes.#(finished==true)#.kind").Value())
		assert.Equal(t, "[false,true,false,true,true]", data.Get("moderationQueue.nodes.#.held").Raw)
	}, time.Minute, 50*time.Millisecond)
	return m
}

// leaveUnfinished has a hide reach its article, and not its comment until resume is called.
func (s *server) leaveUnfinished(data, admin string, m *moderation) (resume func()) {
	comments := filepath.Join(data, "comment.db")
	execIn(s.t, comments, "CREATE TRIGGER refuse BEFORE UPDATE OF marks ON comments BEGIN SELECT RAISE(ABORT, 'not now'); END")
	m.inForce = append(m.inForce, s.hide(admin, m.halfHidden, m.halfHiddenComment))
	return func() { execIn(s.t, comments, "DROP TRIGGER refuse") }
}

// surveyAsStaff leaves out when an action was undone, as two sites do that at different times.
func (s *server) surveyAsStaff(token string, m *moderation) []string {
	answers := []string{s.ask(token, `{
		site { rules reviewWords }
		moderationQueue { pageInfo { endCursor } nodes { postId held reportCount reports { reporter { id } reason note createdAt } } }
		moderationLog { pageInfo { endCursor } nodes {
			id kind actor { id } user { id } postIds reason until hidesPosts role board { id } createdAt finished progress undoneBy { id } } }
		user(handle: "purged") { id displayName ban { reason until } } }`).Raw}
	answers = append(answers, s.ask(token, `{ moderationLog(userId: "`+m.purged+`") { nodes { id } } }`).Raw)
	const fields = `{ state body hiddenReason likeCount revisions { version title body createdAt } }`
	for _, post := range m.posts {
		answers = append(answers, s.ask(token, `{ article(id: "`+post+`") `+fields+` comment(id: "`+post+`") `+fields+` }`).Raw)
	}
	return answers
}
