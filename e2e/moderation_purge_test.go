package e2e

import (
	"fmt"
	"net/http"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	st "madang/e2e/sitetest"
	"madang/internal/apitest"
	"madang/internal/teststores"
)

// allThatIsListed reads every page of every list.
func allThatIsListed(by *st.Client) map[string][]string {
	const paging, end = `first: 100, after: $after`, `pageInfo { hasNextPage endCursor }`
	lists := map[string][]string{
		"count": {by.Ask(`{ board(slug: "general") { articleCount } }`, nil).Raw},
		"hot":   st.Strings(by.Ask(hotArticles, st.Vars{"first": 100}).Get("hotArticles.nodes")),
	}
	for path, query := range map[string]string{
		"board.articles": `board(slug: "general") { articles(` + paging + `) {
			nodes { id likeCount commentCount comments(first: 3) { nodes { body likeCount replyCount } } } ` + end + ` } }`,
		"latestArticles": `latestArticles(order: ACTIVE, ` + paging + `) { nodes { id } ` + end + ` }`,
		"homeTimeline":   `homeTimeline(` + paging + `) { nodes { id } ` + end + ` }`,
		"user.articles":  `user(handle: "bob") { articles(` + paging + `) { nodes { id } ` + end + ` } }`,
		"user.comments":  `user(handle: "bob") { comments(` + paging + `) { nodes { id } ` + end + ` } }`,
	} {
		lists[path] = slices.Concat(apitest.PageFields(by.Pages(`query($after: String) { `+query+` }`, nil, path), "@this")...)
	}
	return lists
}

func TestPurgeAndItsUndoAreExactOverSeveralPages(t *testing.T) {
	t.Parallel()
	const each, writers = 104, 8
	s := startModerated(t)
	inParallel := func(write func(i int)) {
		st.Together(writers, func(writer int) {
			for i := writer; i < each; i += writers {
				write(i)
			}
		})
		s.Settle()
		s.later()
	}
	follow(s.ann, s.bob)
	articles, comments := make([]string, each), make([]string, each)
	inParallel(func(i int) {
		articles[i] = s.ann.Post(s.board, "honest")
		comments[i] = s.ann.Comment(articles[i], "", "honest")
	})
	s.ann.Ask(st.Like, st.Vars{"id": articles[0]})
	s.Settle()
	clean := allThatIsListed(s.ann)
	require.Len(t, clean["homeTimeline"], each)

	inParallel(func(i int) {
		spam := s.bob.Post(s.board, "spam")
		s.bob.Comment(articles[i], []string{"", comments[i]}[i%2], "spam")
		s.bob.Ask(st.Like, st.Vars{"id": articles[i]})
		s.bob.Ask(likeAComment, st.Vars{"id": comments[i]})
		if i%20 == 0 {
			s.ann.Ask(st.Like, st.Vars{"id": spam})
			s.ann.Comment(spam, "", "stop it")
			s.ann.Comment(spam, "", "please")
		}
	})
	spammed := allThatIsListed(s.ann)
	for list := range clean {
		require.NotEqual(t, clean[list], spammed[list], list)
	}

	purge := s.purge(s.bob)
	assert.EqualValues(t, 4*each, s.action(purge).Get("progress").Int())
	assert.Equal(t, clean, allThatIsListed(s.ann))
	follow(s.keeper, s.bob)
	s.assertNothingToRepair()

	s.undo(purge)
	assert.Equal(t, spammed, allThatIsListed(s.ann))
	assert.Len(t, home(s.keeper), each, "a follow that began during the purge brings what was hidden then")
	s.assertNothingToRepair()
}

// footprint is a user's article, and their comment and likes on one of ann's.
type footprint struct{ own, article, comment string }

func (s moderatedSite) newFootprint() *footprint {
	article := s.ann.Post(s.board, "hello")
	return &footprint{article: article, comment: s.ann.Comment(article, "", "hello")}
}

// writes has each write with the subgraph that takes it.
func (f *footprint) writes(by *st.Client, board string) []routedWrite {
	return []routedWrite{
		{"article", func() { f.own = by.Post(board, "spam") }},
		{"comment", func() { by.Comment(f.article, "", "spam") }},
		{"like", func() { by.Ask(st.Like, st.Vars{"id": f.article}) }},
		{"like", func() { by.Ask(likeAComment, st.Vars{"id": f.comment}) }},
	}
}

type routedWrite struct {
	subgraph string
	send     func()
}

func (s moderatedSite) leaveFootprint(by *st.Client) *footprint {
	f := s.newFootprint()
	for _, write := range f.writes(by, s.board) {
		write.send()
	}
	s.Settle()
	return f
}

const (
	wholeFootprint = `article "LIVE", comments 2, likes 1 and 1`
	noFootprint    = `article "", comments 1, likes 0 and 0`
)

func (s moderatedSite) seenOf(f *footprint) string {
	counts := postFields(s.Guest(), f.article, "commentCount likeCount")
	return fmt.Sprintf("article %q, comments %s, likes %s and %s",
		postStates(s.Guest(), f.own)[0], counts.Get("commentCount"), counts.Get("likeCount"), postFields(s.Guest(), f.comment, "likeCount").Get("likeCount"))
}

// stall starts a write, and stops it after the gateway has found out who sends it.
func (s moderatedSite) stall(write routedWrite) (finish func()) {
	stalled, released, done := make(chan struct{}), make(chan struct{}), make(chan struct{})
	var isTaken atomic.Bool
	defer s.Intercept(write.subgraph+"/graphql", func(request *http.Request, next http.RoundTripper) (*http.Response, error) {
		if !isTaken.Swap(true) {
			close(stalled)
			select {
			case <-released:
			case <-s.t.Context().Done():
			}
		}
		return next.RoundTrip(request)
	})()
	go func() {
		defer close(done)
		write.send()
	}()
	teststores.Receive(s.t, stalled)
	return func() {
		close(released)
		teststores.Receive(s.t, done)
	}
}

func TestPurgeCoversTheTimeOfItsBan(t *testing.T) {
	t.Parallel()
	s := startModerated(t)

	t.Run("writes that race the ban are hidden too", func(t *testing.T) {
		racing := s.newFootprint()
		var finishes []func()
		for _, write := range racing.writes(s.bob, s.board) {
			finishes = append(finishes, s.stall(write))
		}
		purge := s.purge(s.bob)
		assert.Zero(t, s.action(purge).Get("progress").Int(), "the purge has ended before any of them")
		for _, finish := range finishes {
			finish()
		}
		s.Settle()
		assert.Equal(t, noFootprint, s.seenOf(racing))
		s.undo(purge)
		assert.Equal(t, wholeFootprint, s.seenOf(racing))
	})

	for handle, end := range map[string]func(user *st.Client){
		"lifted":  func(user *st.Client) { s.keeper.Ask(st.SetUserBanned, st.Vars{"id": user.ID, "banned": false}) },
		"expired": func(*st.Client) { s.Clock.Advance(30 * time.Minute) },
	} {
		t.Run("only what is written after the ban has "+handle+" is live", func(t *testing.T) {
			user := s.SignUp(handle)
			before := s.leaveFootprint(user)
			user.Ask(accountUpdateProfile, st.Vars{"input": st.Vars{"bio": "buy now"}})
			bio := func() string { return postFields(s.ann, user.ID, "bio").Get("bio").Str }
			s.later()
			purge := s.act(banMutation, st.Vars{"input": st.Vars{"userId": user.ID, "hidePosts": true, "until": s.Clock.Now().Add(30 * time.Minute)}})
			assert.Equal(t, "BANNED", user.Reason(st.Like, st.Vars{"id": before.article}))
			end(user)
			s.later()
			after := s.leaveFootprint(user)
			assert.Equal(t, []string{noFootprint, wholeFootprint}, []string{s.seenOf(before), s.seenOf(after)})
			assert.Empty(t, bio())
			s.assertNothingToRepair()
			s.undo(purge)
			assert.Equal(t, "buy now", bio())
			assert.Equal(t, []string{wholeFootprint, wholeFootprint}, []string{s.seenOf(before), s.seenOf(after)})
		})
	}
}

func TestPurgeAndItsUndoGoOnAfterAnOutageAndARestart(t *testing.T) {
	t.Parallel()
	s := startModerated(t)
	spam := s.leaveFootprint(s.bob)
	begin := func(mutation string, vars st.Vars) string {
		action := s.keeper.Ask(mutation, vars).Get("done.action")
		assert.False(t, action.Get("finished").Bool())
		return action.Get("id").Str
	}

	restore := s.Refuse("comment/internal/mark_comments")
	purge := begin(banMutation, purgeOf(s.bob))
	assert.Equal(t, "BANNED", s.bob.Reason(st.Like, st.Vars{"id": spam.article}), "the ban does not wait for the rest")
	restore()
	s.finish(purge)
	assert.Equal(t, noFootprint, s.seenOf(spam))

	restore = s.Refuse("like/internal/mark_likes")
	begin(undoMutation, st.Vars{"id": purge})
	s.Settle() // An event that the restart cuts short would come again only after seconds.
	s.Restart()
	assert.False(t, s.action(purge).Get("finished").Bool())
	restore()
	// This spares the test the wait for a second lease.
	s.Exec("moderation", "UPDATE actions SET due_at = ? WHERE due_at IS NOT NULL", time.Now().UTC().Add(-time.Hour))
	s.finish(purge)
	assert.Equal(t, wholeFootprint, s.seenOf(spam))
	s.assertNothingToRepair()
}
