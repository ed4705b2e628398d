package e2e

import (
	"bytes"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	st "madang/e2e/sitetest"
	"madang/internal/admin/verify"
	"madang/internal/clock"
	"madang/internal/teststores"
)

const (
	hideMutation    = `mutation($ids: [ID!]!, $reason: String) { done: hidePosts(input: {postIds: $ids, reason: $reason}) { action { id finished } } }`
	approveMutation = `mutation($ids: [ID!]!) { done: approvePosts(postIds: $ids) { action { id finished } } }`
	dismissMutation = `mutation($id: ID!) { done: dismissReports(postId: $id) { action { id finished } } }`
	banMutation     = `mutation($input: BanUserInput!) { done: banUser(input: $input) { action { id finished } } }`
	undoMutation    = `mutation($id: ID!) { done: undoModeration(id: $id) { action { id finished } } }`
	reportMutation  = `mutation($id: ID!, $reason: ReportReason! = SPAM, $note: String) { reportPost(input: {postId: $id, reason: $reason, note: $note}) { postId } }`
	lockMutation    = `mutation($id: ID!, $on: Boolean! = true) { setArticleLocked(articleId: $id, locked: $on) { article { locked } } }`
	pinMutation     = `mutation($id: ID!, $on: Boolean! = true) { setArticlePinned(articleId: $id, pinned: $on) { article { pinned } } }`
	reviewMutation  = `mutation($input: UpdateSiteInput!) { updateSite(input: $input) { __typename } }`
	actionQuery     = `query($id: ID!) { moderationAction(id: $id) { finished progress undoneAt undoneBy { id } } }`
)

// moderatedSite has an admin, a moderator and two members.
type moderatedSite struct {
	*st.Site
	t                       *testing.T
	admin, keeper, ann, bob *st.Client
	board                   string
}

// startModerated starts at noon, so that all of a test is on one day's hot list.
func startModerated(t *testing.T) moderatedSite {
	noon := clock.NewManual(time.Now().Truncate(24 * time.Hour).Add(36 * time.Hour))
	// A stalled write has to outlast a whole purge, however busy the machine is.
	site := st.StartOn(t, teststores.New(t), noon, "--peer-timeout", st.Patience.String())
	admin := site.Admin()
	return moderatedSite{
		Site: site, t: t, admin: admin, keeper: signUpModerator(site, admin), ann: site.SignUp("ann"), bob: site.SignUp("bob"), board: site.General(),
	}
}

// later puts the IDs that any subgraph makes from now on above all earlier ones.
func (s moderatedSite) later() { s.Clock.Advance(2 * st.Patience) }

// act has the moderator take an action, and returns its ID once all that follows from it has happened.
func (s moderatedSite) act(mutation string, vars st.Vars) string {
	s.t.Helper()
	action := s.keeper.Ask(mutation, vars).Get("done.action.id").Str
	s.finish(action)
	return action
}

func (s moderatedSite) finish(action string) {
	s.t.Helper()
	require.NotEmpty(s.t, action)
	teststores.Until(s.t, func() bool { return s.action(action).Get("finished").Bool() })
	s.Settle()
}

func (s moderatedSite) action(id string) gjson.Result {
	return s.keeper.Ask(actionQuery, st.Vars{"id": id}).Get("moderationAction")
}

func (s moderatedSite) hide(posts ...string) string {
	return s.act(hideMutation, st.Vars{"ids": posts})
}
func (s moderatedSite) approve(posts ...string) { s.act(approveMutation, st.Vars{"ids": posts}) }
func (s moderatedSite) undo(action string)      { s.act(undoMutation, st.Vars{"id": action}) }

func (s moderatedSite) purge(user *st.Client) string { return s.act(banMutation, purgeOf(user)) }

func purgeOf(user *st.Client) st.Vars {
	return st.Vars{"input": st.Vars{"userId": user.ID, "hidePosts": true}}
}

func (s moderatedSite) holdWords(words ...string) {
	s.admin.Ask(reviewMutation, st.Vars{"input": st.Vars{"reviewWords": words}})
}

func (s moderatedSite) staffBoard(slug string) string {
	board := s.admin.NewBoard(slug)
	s.admin.Ask(setReaders, st.Vars{"id": board, "readers": "STAFF"})
	return board
}

// postFields reads fields that articles and comments share.
func postFields(by *st.Client, post, fields string) gjson.Result {
	node := by.Ask(`query($id: ID!) { node(id: $id) { __typename } }`, st.Vars{"id": post}).Get("node")
	if !node.IsObject() {
		return node
	}
	return by.Ask(`query($id: ID!) { node(id: $id) { ... on `+node.Get("__typename").Str+` { `+fields+` } } }`, st.Vars{"id": post}).Get("node")
}

// postStates has an empty text for a post that the viewer does not get.
func postStates(by *st.Client, posts ...string) (states []string) {
	for _, post := range posts {
		states = append(states, postFields(by, post, "state").Get("state").Str)
	}
	return states
}

// threadOf is an article's count and its comments' bodies, as a guest gets them.
func (s moderatedSite) threadOf(article string) string {
	return postFields(s.Guest(), article, "commentCount comments { nodes { body } }").Get("[commentCount,comments.nodes.#.body]").Raw
}

func editOf(post string, version int, body string) st.Vars {
	return st.Vars{"input": st.Vars{"id": post, "expectedVersion": version, "body": body}}
}

// queued is each post's entry, or an empty text for one that is not in the queue.
func (s moderatedSite) queued(posts ...string) (entries []string) {
	s.Settle()
	queue := s.keeper.Ask(`{ moderationQueue { nodes { postId held reportCount } } }`, nil).Get("moderationQueue.nodes")
	for _, post := range posts {
		entries = append(entries, queue.Get(`#(postId=="`+post+`").[held,reportCount]`).Raw)
	}
	return entries
}

// listsWith names each list as often as the viewer finds the article in it.
func listsWith(by *st.Client, article string) []string {
	found := by.Ask(`{
		latest: latestArticles { nodes { id } }
		active: latestArticles(order: ACTIVE) { nodes { id } }
		home: homeTimeline { nodes { id } }
		hotArticles { nodes { article { id } } }
		user(handle: "ann") { articles { nodes { id } } }
		boards(first: 10) { nodes { articles { nodes { id } } articlePage { nodes { id } } } }
	}`, nil)
	lists := []string{}
	for name, path := range map[string]string{
		"latest": "latest", "active": "active", "home": "home", "hot": "hotArticles", "author": "user",
		"board": "boards.nodes.#.articles", "pages": "boards.nodes.#.articlePage",
	} {
		lists = append(lists, slices.Repeat([]string{name}, strings.Count(found.Get(path).Raw, `"`+article+`"`))...)
	}
	return lists
}

// everyList is where ann's article belongs for a follower of hers, once it has a score.
var everyList = []string{"latest", "active", "home", "hot", "author", "board", "pages"}

func (s moderatedSite) assertNothingToRepair() {
	s.t.Helper()
	s.Settle()
	assert.NoError(s.t, s.Verify(s.t.Context(), false, func(note verify.Note) { assert.Nil(s.t, note.Difference) }))
}

// callCopies keeps copies of internal calls, to deliver them late or again.
type callCopies struct {
	mu sync.Mutex
	// isDelaying has calls answered, though they have not arrived.
	isDelaying bool
	sends      []func()
}

func (s moderatedSite) copyCalls(routes ...string) (copies *callCopies, stop func()) {
	copies = &callCopies{}
	var undos []func()
	for _, route := range routes {
		undos = append(undos, s.Intercept(route, func(request *http.Request, next http.RoundTripper) (*http.Response, error) {
			body, err := io.ReadAll(request.Body)
			if err != nil {
				return nil, err
			}
			kept := request.Clone(s.t.Context())
			send := func() (*http.Response, error) {
				again := kept.Clone(s.t.Context())
				again.Body = io.NopCloser(bytes.NewReader(body))
				return next.RoundTrip(again)
			}
			if copies.keep(s.t, send) {
				return &http.Response{StatusCode: http.StatusOK, Body: io.NopCloser(strings.NewReader("null"))}, nil
			}
			return send()
		}))
	}
	return copies, func() {
		for _, undo := range undos {
			undo()
		}
	}
}

func (c *callCopies) keep(t *testing.T, send func() (*http.Response, error)) (isDelayed bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.sends = append(c.sends, func() {
		response, err := send()
		require.NoError(t, err)
		defer response.Body.Close()
		require.Equal(t, http.StatusOK, response.StatusCode)
	})
	return c.isDelaying
}

// during returns a function that delivers the calls that work made.
func (c *callCopies) during(isDelaying bool, work func()) (deliver func(), calls int) {
	c.mu.Lock()
	c.isDelaying, c.sends = isDelaying, nil
	c.mu.Unlock()
	work()
	c.mu.Lock()
	defer c.mu.Unlock()
	sends := c.sends
	return func() {
		for _, send := range sends {
			send()
		}
	}, len(sends)
}
