package comment_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"madang/contract/call"
	"madang/contract/event"
	"madang/contract/viewer"
	"madang/contract/visibility"
	"madang/graph"
	"madang/internal/apitest"
	"madang/internal/batch"
	"madang/internal/ids"
	"madang/subgraphs/internal/hosttest"
)

// startScreened holds the author's comments that say "spam".
func startScreened(t *testing.T) discussion {
	h := hosttest.New(t)
	hosttest.Answer(h, call.Screen, func(post call.Screening) bool { return strings.Contains(post.Texts[0], "spam") })
	d := startOn(h)
	d.author.Screened = true
	return d
}

// modelComment is a comment as the rules describe it. The root stands for the article.
type modelComment struct {
	id, body       string
	depth, version int
	held, deleted  bool
	hiddenBy       map[ids.ID]bool
	replies        []*modelComment
}

func (c *modelComment) ref() event.PostRef { return graph.ParsePostID(c.id) }

func (c *modelComment) state() string {
	switch {
	case c.deleted:
		return "DELETED"
	case len(c.hiddenBy) > 0:
		return "HIDDEN"
	case c.held:
		return "HELD"
	}
	return "LIVE"
}

func (c *modelComment) isShown() bool {
	return c.state() == "LIVE" || slices.ContainsFunc(c.replies, (*modelComment).isShown)
}

func (c *modelComment) shownReplies() []*modelComment {
	return slices.DeleteFunc(slices.Clone(c.replies), func(reply *modelComment) bool { return !reply.isShown() })
}

func (c *modelComment) thread() (shown []*modelComment) {
	for _, reply := range c.shownReplies() {
		shown = append(append(shown, reply), reply.thread()...)
	}
	return shown
}

const modelFields = "id state body replyCount"

// json is those fields for an outsider, or for the author and staff.
func (c *modelComment) json(isInsider bool) string {
	state, body := c.state(), fmt.Sprintf("%q", c.body)
	if c.deleted || state != "LIVE" && !isInsider {
		if !c.isShown() {
			return "null"
		}
		state, body = "DELETED", "null"
	}
	return fmt.Sprintf(`{"id":%q,"state":%q,"body":%s,"replyCount":%d}`, c.id, state, body, len(c.shownReplies()))
}

type threadModel struct {
	discussion
	t               *testing.T
	random          *rand.Rand
	stranger, staff *hosttest.User
	root            *modelComment
	all             []*modelComment
	actions         map[ids.ID][]*modelComment
}

func (m *threadModel) pick() *modelComment { return m.all[m.random.IntN(len(m.all))] }

func (m *threadModel) text() (body string, isSpam bool) {
	if m.random.IntN(4) == 0 {
		return fmt.Sprint("spam ", m.random.Int()), true
	}
	return fmt.Sprint("text ", m.random.Int()), false
}

func (m *threadModel) step() {
	switch choice := m.random.IntN(20); {
	case choice < 1 || len(m.root.thread()) < 2:
		m.create(m.root)
	case choice < 8:
		shown := m.root.thread()
		m.create([]*modelComment{m.pick(), shown[m.random.IntN(len(shown))]}[min(1, m.random.IntN(5))])
	case choice < 11:
		action, targets := m.NewID(), []*modelComment{m.pick(), m.pick(), m.pick()}[m.random.IntN(3):]
		m.actions[action] = targets
		m.mark(visibility.Mark{Action: action})
		for _, c := range targets {
			c.hiddenBy[action] = true
		}
	case choice < 15 && len(m.actions) > 0:
		// One of the latest actions is undone, and may then arrive once more.
		actions := slices.Sorted(maps.Keys(m.actions))
		action := actions[max(0, len(actions)-1-m.random.IntN(4))]
		m.mark(visibility.Mark{Action: action, Undone: true})
		m.mark(visibility.Mark{Action: action, Undone: m.random.IntN(2) == 0})
		for _, c := range m.actions[action] {
			delete(c.hiddenBy, action)
		}
		delete(m.actions, action)
	case choice < 17:
		m.approveSome()
	case choice < 18:
		m.revise(m.pick())
	default:
		c := m.pick()
		m.delete(c.id)
		c.deleted = true
	}
}

func (m *threadModel) create(parent *modelComment) {
	body, isSpam := m.text()
	if refusal := map[string]string{"DELETED": "NOT_FOUND", "HIDDEN": "FORBIDDEN", "HELD": "FORBIDDEN"}[parent.state()]; refusal != "" {
		require.Equal(m.t, refusal, m.author.Refusal(createComment, m.draft(parent.id, body)))
		require.Equal(m.t, "NOT_FOUND", m.stranger.Refusal(createComment, m.draft(parent.id, body)))
	} else if parent.depth < 10 {
		c := &modelComment{id: m.reply(parent.id, body), body: body, depth: parent.depth + 1, version: 1, held: isSpam, hiddenBy: map[ids.ID]bool{}}
		parent.replies, m.all = append(parent.replies, c), append(m.all, c)
	}
}

func (m *threadModel) revise(c *modelComment) {
	body, isSpam := m.text()
	if c.deleted {
		require.Equal(m.t, "NOT_FOUND", m.author.Refusal(updateComment, edit(c.id, c.version, body)))
		return
	}
	m.author.Ask(updateComment, edit(c.id, c.version, body))
	c.body, c.version, c.held = body, c.version+1, c.held || isSpam
}

func (m *threadModel) mark(mark visibility.Mark) {
	hosttest.Call(m.Host, call.Comments.Mark, call.Marking[event.PostRef]{Mark: mark, Targets: batch.Map(m.actions[mark.Action], (*modelComment).ref)})
}

// approveSome names comments in any state, and some at a version that an edit has replaced.
func (m *threadModel) approveSome() {
	var approval call.Approval
	for _, c := range m.all {
		if len(approval.Posts) == 0 || c.held && m.random.IntN(2) == 0 {
			version := 1 + m.random.IntN(c.version)
			approval.Posts, approval.Versions = append(approval.Posts, c.ref()), append(approval.Versions, version)
			c.held = c.held && (c.state() != "HELD" || version != c.version)
		}
	}
	hosttest.Call(m.Host, call.Comments.Approve, approval)
}

func (m *threadModel) checkThread(by *hosttest.User) {
	const size = 4
	shown := m.root.thread()
	page := m.random.IntN(len(shown)/size + 1)
	got := by.Entity("Article", m.article, fmt.Sprintf(
		"comments(first: 100) { nodes { %s } } commentPage(page: %d, size: %d) { nodes { id pageNumber(size: %[3]d) } }", modelFields, page+1, size))
	want, onPage, live := []string{}, []string{}, 0
	for i, c := range shown {
		if want = append(want, c.json(by != m.stranger)); i/size == page {
			onPage = append(onPage, fmt.Sprintf(`{"id":%q,"pageNumber":%d}`, c.id, page+1))
		}
		if c.state() == "LIVE" {
			live++
		}
	}
	require.Equal(m.t, want, apitest.Strings(got.Get("comments.nodes")))
	require.Equal(m.t, onPage, apitest.Strings(got.Get("commentPage.nodes")))
	require.Equal(m.t, live, m.count().Value)
}

func (m *threadModel) checkLookups(by *hosttest.User) {
	for _, c := range m.all {
		got := by.Ask(`query($id: ID!) { comment(id: $id) { `+modelFields+` } }`, vars{"id": c.id})
		require.Equal(m.t, c.json(by != m.stranger), got.Get("comment").Raw)
	}
}

func TestThreadFollowsItsModelThroughHoldsHidesUndosAndDeletes(t *testing.T) {
	t.Parallel()
	d := startScreened(t)
	for seed := range uint64(4) {
		t.Log("seed", seed)
		m := &threadModel{
			discussion: d.onNewArticle(), t: t, random: rand.New(rand.NewPCG(seed, 0)), stranger: d.Member(), staff: d.WithRole(viewer.Moderator),
			root: &modelComment{}, actions: map[ids.ID][]*modelComment{},
		}
		viewers := []*hosttest.User{m.stranger, m.author, m.staff}
		for step := range 90 {
			m.step()
			if m.checkThread(viewers[step%3]); step%10 == 9 {
				m.checkLookups(viewers[step%3])
			}
		}
		for _, c := range m.all {
			m.delete(c.id)
		}
		assert.Zero(t, d.Rows("comments")+d.Rows("revisions"), "no placeholder and no text is left over")
	}
}

func TestCommentKeepsItsLastTwentyVersionsUntilItIsDeleted(t *testing.T) {
	t.Parallel()
	d := start(t)
	comment := d.reply("", "1")
	d.reply(comment, "this keeps the row")
	var want []string
	for version := 1; version <= 23; version++ {
		d.author.Ask(updateComment, edit(comment, version, fmt.Sprint(version+1)))
		want = slices.Insert(want, 0, fmt.Sprintf(`{"version":%d,"body":"%[1]d"}`, version))
	}
	got := d.author.Ask(`query($id: ID!) { comment(id: $id) { revisions { version body } } }`, vars{"id": comment})
	assert.Equal(t, want[:20], apitest.Strings(got.Get("comment.revisions")))
	d.delete(comment)
	assert.Zero(t, d.Rows("revisions"))
}
