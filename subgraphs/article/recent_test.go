package article_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"madang/contract/call"
	"madang/contract/event"
	"madang/contract/visibility"
	"madang/graph"
	"madang/internal/apitest"
	"madang/internal/batch"
	"madang/internal/events/stream"
	"madang/internal/ids"
	"madang/subgraphs/internal/hosttest"
)

// pageThrough reads a whole list, two entries at a time.
func (f forum) pageThrough(wanted call.RecentRange) (articles []string) {
	for wanted.Limit = 2; ; {
		page := hosttest.Call(f.Host, call.ListRecent, wanted)
		articles = append(articles, batch.Map(page.Articles, graph.ArticleID)...)
		if page.Next == "" {
			return articles
		}
		wanted.After = page.Next
	}
}

// commented makes a comment the article's newest, and returns the event that tells of it.
func (f forum) commented(article string, comment ids.ID) stream.Event {
	ref := graph.ParseArticleID(article)
	f.newest.Store(ref, comment)
	return event.ThreadChanged.Event(ref.ID, event.ThreadChange{Article: ref, Kind: event.Created})
}

func (f forum) laterID() ids.ID {
	// The articles' IDs kept up with real time while the clock stood still.
	f.Clock.Advance(max(0, time.Since(f.Clock.Now())) + time.Second)
	return f.NewID()
}

func TestSiteListHoldsWhatEachAudienceMayRead(t *testing.T) {
	t.Parallel()
	f := start(t)
	club, staffRoom := f.newBoard("club"), f.newBoard("staff")
	f.setReaders(club, "MEMBERS")
	f.setReaders(staffRoom, "STAFF")
	open, members, staff, open2 := f.post("a"), create(f.admin, vars{"boardId": club, "body": "b"}), create(f.admin, vars{"boardId": staffRoom, "body": "c"}), f.post("d")
	check := func(want ...[]string) {
		t.Helper()
		f.Settle()
		for audience := range visibility.Nobody {
			assert.Equal(t, want[audience], f.pageThrough(call.RecentRange{Audience: audience}), "%v", audience)
		}
	}
	check([]string{open2, open}, []string{open2, members, open}, []string{open2, staff, members, open})

	f.setReaders(staffRoom, "EVERYONE")
	f.move(open, club)
	f.admin.Ask(deleteArticle, vars{"id": open2})
	check([]string{staff}, []string{staff, members, open}, []string{staff, members, open})
}

func TestActivityFollowsTheNewestCommentInAnyOrderOfEvents(t *testing.T) {
	t.Parallel()
	f := start(t)
	a, b, c := f.post("a"), f.post("b"), f.post("c")
	check := func(want ...string) {
		t.Helper()
		assert.Equal(t, want, f.pageThrough(call.RecentRange{ByActivity: true}))
		assert.Equal(t, want, f.pageThrough(call.RecentRange{ByActivity: true, Board: graph.ParseBoardID(f.general)}))
	}
	f.Settle()
	check(c, b, a)
	early, tie := f.commented(a, f.laterID()), f.laterID()
	f.Deliver(f.commented(b, tie), f.commented(a, tie))
	f.Deliver(early)
	check(b, a, c)
	f.Deliver(f.commented(b, 0))
	check(a, c, b)
}

func TestNewArticlesAreListedWhileCommentsAreDown(t *testing.T) {
	t.Parallel()
	f := start(t)
	f.Settle()
	restore := f.comments.Refuse()
	id := f.post("a")
	apitest.Eventually(t, func(t *assert.CollectT) {
		assert.Equal(t, []string{id}, f.pageThrough(call.RecentRange{ByActivity: true}))
	})
	restore()
}

func TestOldEntryLeftInAWindowIsNotMetAgain(t *testing.T) {
	t.Parallel()
	f := start(t)
	a, b, c := f.post("a"), f.post("b"), f.post("c")
	f.Settle()
	require.Equal(t, []string{c, b, a}, f.pageThrough(call.RecentRange{ByActivity: true}))
	// The row was written, and the process died before it reached the window. Then the event comes again.
	comment := f.laterID()
	f.Exec("UPDATE listings SET active = ? WHERE id = ? AND board_id = ?", comment, graph.ParseArticleID(a).ID, graph.ParseArticleID(a).Board)
	f.Deliver(f.commented(a, comment))
	assert.Equal(t, []string{a, c, b}, f.pageThrough(call.RecentRange{ByActivity: true}))
}

func TestPageBehindTheWindowIsOneRangeOfAnIndex(t *testing.T) {
	t.Parallel()
	f := start(t)
	f.setReaders(f.general, "STAFF")
	f.Settle()
	articles := f.seed(1200)
	f.setReaders(f.general, "EVERYONE") // The job that this starts lists the seeded rows, in several chunks.
	f.Settle()
	deep := articles[1000]
	for _, wanted := range []call.RecentRange{{Audience: visibility.Staff}, {Audience: visibility.Staff, ByActivity: true}, {Board: deep.Board, ByActivity: true}} {
		wanted.Limit = 30
		hosttest.Call(f.Host, call.ListRecent, wanted)
		assert.Empty(t, f.Statements(func() { hosttest.Call(f.Host, call.ListRecent, wanted) }, "listings"), "the window has the first page")
		wanted.After = ids.Join(deep.ID, deep.ID)
		statements := f.Statements(func() {
			assert.Equal(t, articles[1001:1031], hosttest.Call(f.Host, call.ListRecent, wanted).Articles)
		}, "listings", "articles")
		assert.Len(t, statements, 1)
		f.RequireSeeks(statements)
	}
}
