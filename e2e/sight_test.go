package e2e

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	st "madang/e2e/sitetest"
	"madang/internal/admin/verify"
)

const (
	moveArticle = `mutation($id: ID!, $to: ID!) { moveArticle(articleId: $id, boardId: $to) { article { id } } }`
	setReaders  = `mutation($id: ID!, $readers: Audience!) { updateBoard(input: {id: $id, readers: $readers}) { board { readers } } }`
)

var audiences = []string{"EVERYONE", "MEMBERS", "STAFF"}

// sightModel is a site of three boards, where the admin writes everything and one member follows them.
type sightModel struct {
	admin   *st.Client
	boards  []string
	readers map[string]int
	// articles is newest first. Each has one comment and one like.
	articles    []string
	on, comment map[string]string
}

func (m *sightModel) step(random *rand.Rand) {
	board := m.boards[random.IntN(len(m.boards))]
	switch choice := random.IntN(10); {
	case len(m.articles) < 6:
		id := m.admin.Post(board, "text")
		m.admin.Ask(st.Like, st.Vars{"id": id})
		m.articles, m.on[id], m.comment[id] = slices.Insert(m.articles, 0, id), board, m.admin.Comment(id, "", "a comment")
	case choice < 3:
		m.readers[board] = random.IntN(len(audiences))
		m.admin.Ask(setReaders, st.Vars{"id": board, "readers": audiences[m.readers[board]]})
	case choice < 9:
		id := m.articles[random.IntN(len(m.articles))]
		m.on[id] = board
		m.admin.Ask(moveArticle, st.Vars{"id": id, "to": board})
	default:
		id := m.articles[random.IntN(len(m.articles))]
		m.on[id], m.articles = "", slices.DeleteFunc(m.articles, func(other string) bool { return other == id })
		m.admin.Ask(st.DeleteArticle, st.Vars{"id": id})
	}
}

func (m *sightModel) seen(audience int, board string) []string {
	return slices.DeleteFunc(append([]string{}, m.articles...), func(id string) bool {
		return m.readers[m.on[id]] > audience || board != "" && m.on[id] != board
	})
}

// doors asks only for fields that no owner would guard: IDs, and counts of another subgraph.
const doors = `query($admin: ID!, $member: Boolean!) {
	latest: latestArticles { nodes { id viewCount } }
	active: latestArticles(order: ACTIVE) { nodes { id } }
	hotArticles { nodes { article { id } } }
	homeTimeline @include(if: $member) { nodes { id } }
	node(id: $admin) { ... on User { articles { nodes { id } } comments { nodes { id article { id } } } } }
	boards { nodes { id articleCount articles { nodes { id } } active: articles(order: ACTIVE) { nodes { id } } articlePage { nodes { id } } } }
}`

// lists returns each list that the viewer gets, beside what it should hold.
func (m *sightModel) lists(by *st.Client, audience int) (got, want map[string][]string) {
	got, want = map[string][]string{}, map[string][]string{}
	data := by.Ask(doors, st.Vars{"admin": m.admin.ID, "member": audience > 0})
	paths := []string{"latest.nodes.#.id", "active.nodes.#.id", "hotArticles.nodes.#.article.id", "node.articles.nodes.#.id", "node.comments.nodes.#.article.id"}
	if audience > 0 {
		paths = append(paths, "homeTimeline.nodes.#.id")
	}
	for _, path := range paths {
		got[path], want[path] = st.Strings(data.Get(path)), m.seen(audience, "")
	}
	got["boards"], want["boards"] = st.Strings(data.Get("boards.nodes.#.id")), []string{}
	for _, board := range m.boards {
		if m.readers[board] > audience {
			continue
		}
		want["boards"] = append(want["boards"], board)
		shown := data.Get(fmt.Sprintf("boards.nodes.#(id==%q)", board))
		for _, list := range []string{"articles", "active", "articlePage"} {
			got[board+list], want[board+list] = st.Strings(shown.Get(list+".nodes.#.id")), m.seen(audience, board)
		}
		hot := by.Ask(`query($id: ID!) { hotArticles(boardId: $id) { nodes { article { id } } } }`, st.Vars{"id": board})
		got[board+"hot"], want[board+"hot"] = st.Strings(hot.Get("hotArticles.nodes.#.article.id")), m.seen(audience, board)
		got[board+"count"], want[board+"count"] = []string{shown.Get("articleCount").Raw}, []string{fmt.Sprint(len(m.seen(audience, board)))}
	}
	return got, want
}

func TestEveryDoorShowsEachAudienceExactlyItsOwn(t *testing.T) {
	t.Parallel()
	site := st.Start(t)
	admin, member := site.Admin(), site.SignUp("member")
	member.Ask(st.Follow, st.Vars{"id": admin.ID})
	m := &sightModel{
		admin: admin, boards: []string{site.General(), admin.NewBoard("second"), admin.NewBoard("third")},
		readers: map[string]int{}, on: map[string]string{}, comment: map[string]string{},
	}
	random := rand.New(rand.NewPCG(15, 1))
	for step := range 40 {
		site.Clock.Advance(2 * time.Second) // Past the guests' cache.
		m.step(random)
		viewers := []*st.Client{site.Guest(), member, admin}
		// Before any event has been handled, nothing is shown that should not be.
		for audience, by := range viewers {
			got, want := m.lists(by, audience)
			for name := range got {
				if !strings.HasSuffix(name, "count") {
					require.Subset(t, want[name], got[name], "step %d, %s, %s", step, audiences[audience], name)
				}
			}
			for id := range m.on {
				data := by.Ask(`query($a: ID!, $c: ID!) { article(id: $a) { id } comment(id: $c) { id } a: node(id: $a) { id } c: node(id: $c) { id } }`,
					st.Vars{"a": id, "c": m.comment[id]})
				for field, value := range data.Map() {
					require.Equal(t, slices.Contains(m.seen(audience, ""), id), value.IsObject(), "step %d, %s, %s", step, audiences[audience], field)
				}
			}
		}
		site.Settle()
		site.Clock.Advance(2 * time.Second)
		for audience, by := range viewers {
			got, want := m.lists(by, audience)
			require.Equal(t, want, got, "step %d, %s", step, audiences[audience])
		}
	}
	require.NoError(t, site.Verify(t.Context(), false, func(note verify.Note) { assert.Nil(t, note.Difference) }))
}

func TestOpenSubscriptionsAndWritesLoseWhatGoesOutOfSight(t *testing.T) {
	t.Parallel()
	for name, restrict := range map[string]func(admin *st.Client, board, article, staffRoom string){
		"the board is restricted": func(admin *st.Client, board, _, _ string) {
			admin.Ask(setReaders, st.Vars{"id": board, "readers": "STAFF"})
		},
		"the article is moved": func(admin *st.Client, _, article, staffRoom string) {
			admin.Ask(moveArticle, st.Vars{"id": article, "to": staffRoom})
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			site := st.Start(t)
			admin, member := site.Admin(), site.SignUp("member")
			board, staffRoom := admin.NewBoard("club"), admin.NewBoard("staff")
			admin.Ask(setReaders, st.Vars{"id": staffRoom, "readers": "STAFF"})
			article := member.Post(board, "mine")
			comment := member.Comment(article, "", "mine too")
			site.Settle()
			about := st.Vars{"id": article}
			comments, staffComments := member.Subscribe(commentChanges, about), admin.Subscribe(commentChanges, about)
			counts := member.Subscribe(liveCounts, st.Vars{"ids": []string{article}})
			counts.Until("data.counts.deleted", "false")
			created := member.Subscribe(`subscription { articleCreated { id } }`, nil)

			restrict(admin, board, article, staffRoom)
			counts.Until("data.counts.deleted", "true")
			assert.False(t, counts.Next().Exists())
			assert.False(t, comments.Next().Exists())
			secret := admin.Comment(article, "", "secret")
			assert.Equal(t, secret, staffComments.Next().Get("data.commentChanged.commentId").Str)
			draft := admin.Post(staffRoom, "secret")
			open := admin.Post(site.General(), "open")
			assert.Equal(t, open, created.Next().Get("data.articleCreated.id").Str)
			admin.Ask(moveArticle, st.Vars{"id": open, "to": admin.NewBoard("other")}) // It was in sight already.
			admin.Ask(moveArticle, st.Vars{"id": draft, "to": site.General()})
			assert.Equal(t, draft, created.Next().Get("data.articleCreated.id").Str)

			assert.False(t, member.Subscribe(liveCounts, st.Vars{"ids": []string{article}}).Next().Exists())
			assert.Equal(t, "NO_ARTICLE", member.Subscribe(commentChanges, about).Next().Get("errors.0.extensions.reason").Str)
			onStaffRoom := st.Vars{"id": staffRoom}
			refused := member.Subscribe(`subscription($id: ID) { articleCreated(boardId: $id) { id } }`, onStaffRoom)
			assert.Equal(t, "NO_BOARD", refused.Next().Get("errors.0.extensions.reason").Str)
			assert.JSONEq(t, `{"hotArticles":null,"node":null,"board":null}`,
				member.Ask(`query($id: ID!) { hotArticles(boardId: $id) { __typename } node(id: $id) { id } board(slug: "staff") { id } }`, onStaffRoom).Raw)
			for _, write := range []string{st.Like, st.Unlike, st.View, st.DeleteArticle} {
				assert.Equal(t, "NO_ARTICLE", member.Reason(write, about), write)
			}
			for _, write := range []string{st.DeleteComment, `mutation($id: ID!) { likeComment(commentId: $id) { __typename } }`} {
				assert.Equal(t, "NO_COMMENT", member.Reason(write, st.Vars{"id": comment}), write)
			}
		})
	}
}
