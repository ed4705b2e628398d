package search_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/unicode/norm"

	"madang/contract/event"
	"madang/contract/viewer"
	"madang/contract/visibility"
	"madang/graph"
	"madang/internal/apitest"
	"madang/internal/teststores"
	"madang/subgraphs/search"
)

var orders = []string{"NEWEST", "RELEVANCE"}

func TestKoreanIsFoundInsideLongerWordsInEitherNormalForm(t *testing.T) {
	s := start(t)
	snow := s.article("서울에 첫눈이", "내렸다")
	review := s.comment(snow, "감동적이다")
	s.catchUp()

	for query, want := range map[string]*post{"서울": snow, "눈": snow, "감동": review} {
		assert.Equal(t, idsOf(want), found(s.Guest(), query), query)
		assert.Equal(t, idsOf(want), found(s.Guest(), norm.NFD.String(query)), "%s, decomposed", query)
	}
	assert.Equal(t, "서울에 첫<mark>눈</mark>이", page(s.Guest(), "눈").Get("nodes.0.titleHtml").Str)
	assert.Equal(t, "null", page(s.Guest(), "감동").Get("nodes.0.titleHtml").Raw)
}

func TestNoCharacterIsASyntaxError(t *testing.T) {
	s := start(t)
	p := s.article("", "C++ and a title: x, 100% true")
	s.catchUp()

	for _, query := range []string{"C++", "a AND", "title:x", "100%", `"true`} {
		assert.Equal(t, idsOf(p), found(s.Guest(), query), query)
	}
	for _, query := range []string{`"`, "*", "-", " ", "-true"} {
		assert.Empty(t, found(s.Guest(), query), query)
	}
}

func TestMarkupBesideAMatchIsShownAsText(t *testing.T) {
	s := start(t)
	s.article("<b>needle</b>", "a needle <script>alert(1)</script>")
	s.catchUp()

	hit := page(s.Guest(), "needle").Get("nodes.0")
	assert.Equal(t, "a <mark>needle</mark> &lt;script&gt;alert(1)&lt;/script&gt;", hit.Get("snippetHtml").Str)
	assert.Equal(t, "&lt;b&gt;<mark>needle</mark>&lt;/b&gt;", hit.Get("titleHtml").Str)
}

func TestLaggingIndexGivesNoSignOfWhatIsOutOfSight(t *testing.T) {
	s := start(t)
	open := s.article("", "open")
	takeAway := map[*post]func(*post){}
	hide, remove := func(p *post) { s.setState(p, visibility.Hidden) }, func(p *post) { s.setState(p, visibility.Deleted) }
	for _, change := range []func(*post){hide, remove, func(p *post) { s.move(p, s.staffBoard) }} {
		article := s.article("", "secret")
		takeAway[article] = change
		s.comment(article, "secret")
	}
	edit := func(p *post) { s.edit(p, "harmless") }
	takeAway[s.article("", "harmless secret")] = edit
	for _, change := range []func(*post){hide, remove, edit} {
		takeAway[s.comment(open, "harmless secret")] = change
	}
	s.articleOn(s.staffBoard, "secret", "secret")
	s.catchUp()
	author := s.As(viewer.Viewer{User: s.author, Role: viewer.Member})
	require.Len(t, found(author, "secret"), 10)

	for p, change := range takeAway {
		change(p)
	}
	for _, when := range []string{"lagging", "caught up"} {
		for _, order := range orders {
			one := vars{"order": order, "first": 1}
			assert.Equal(t, page(author, "nowhere", one).Raw, page(author, "secret", one).Raw, "%s, %s", when, order)
			assert.Equal(t, page(author, "harmless", one).Raw, page(author, "harmless -secret", one).Raw, "%s, %s", when, order)
		}
		s.catchUp()
	}
	assert.Len(t, found(author, "harmless"), 2)
	assert.Len(t, found(s.WithRole(viewer.Moderator), "secret"), 3, "staff find their board, and nothing that is hidden")
}

func TestPageIsFullWhenTheNewest500MatchesAreOutOfSight(t *testing.T) {
	s := start(t)
	var older []*post
	for range 31 {
		older = slices.Insert(older, 0, s.article("", "word"))
	}
	s.catchUp()
	alone := map[string]string{}
	for _, order := range orders {
		alone[order] = page(s.Guest(), "word", vars{"order": order}).Raw
	}
	thread := s.articleOn(s.staffBoard, "", "word")
	for range 499 {
		s.comment(thread, "word")
	}
	expectOlder := func() {
		for _, order := range orders {
			got := page(s.Guest(), "word", vars{"order": order})
			assert.Equal(t, alone[order], got.Raw, "not even the cursor differs")
			assert.Equal(t, idsOf(older[:30]...), idsIn(got))
			assert.Equal(t, idsOf(older[30]), found(s.Guest(), "word", vars{"order": order, "after": got.Get("pageInfo.endCursor").Str}))
		}
	}
	s.catchUp()
	s.commentTexts.Requests()
	expectOlder()
	assert.Empty(t, s.commentTexts.Requests(), "the engine leaves out a board that the viewer may not read")

	s.move(thread, s.general)
	s.catchUp()
	s.move(thread, s.staffBoard)
	expectOlder()
	assert.NotEmpty(t, s.commentTexts.Requests(), "the index has yet to hear of the move")
}

func TestBoardThatOpensIsSearched(t *testing.T) {
	s := start(t)
	p := s.articleOn(s.staffBoard, "", "word")
	s.catchUp()
	require.Empty(t, found(s.Member(), "word"))

	opened := event.Board{ID: s.staffBoard, Version: 2, Readers: visibility.Members}
	s.mu.Lock()
	s.boards[s.staffBoard] = opened
	s.mu.Unlock()
	s.Deliver(event.BoardChanged.Event(0, event.BoardChange{Board: opened}))
	assert.Equal(t, idsOf(p), found(s.Member(), "word"))
	assert.Empty(t, found(s.Guest(), "word"))
}

func TestFiltersNarrowTheHits(t *testing.T) {
	s := start(t)
	first, staff := s.author, s.WithRole(viewer.Admin)
	article := s.article("", "word")
	s.author = s.NewID()
	comment, ofStaff := s.comment(article, "word"), s.articleOn(s.staffBoard, "", "word")
	s.catchUp()

	for _, c := range []struct {
		filter vars
		want   []*post
	}{
		{vars{"kind": "ARTICLE"}, []*post{ofStaff, article}},
		{vars{"kind": "COMMENT"}, []*post{comment}},
		{vars{"board": graph.BoardID(s.general)}, []*post{comment, article}},
		{vars{"author": graph.UserID(first)}, []*post{article}},
		{vars{"author": graph.UserID(s.author)}, nil}, // The account subgraph knows no such user.
		{vars{"author": "no ID"}, nil},
		{vars{"board": "no ID"}, nil},
	} {
		assert.Equal(t, idsOf(c.want...), found(staff, "word", c.filter), c.filter)
	}
	assert.Equal(t, page(s.Guest(), "word", vars{"board": "no ID"}).Raw, page(s.Guest(), "word", vars{"board": graph.BoardID(s.staffBoard)}).Raw)
}

func TestNextPageGoesOnAfterTheListHasChanged(t *testing.T) {
	s := start(t)
	for _, order := range orders {
		var posts []*post
		for range 6 {
			posts = slices.Insert(posts, 0, s.article("", order))
		}
		s.catchUp()
		two := vars{"order": order, "first": 2}
		two["after"] = page(s.Guest(), order, two).Get("pageInfo.endCursor").Str

		newer := s.article("", order)
		s.catchUp()
		assert.Equal(t, idsOf(posts[2:4]...), found(s.Guest(), order, two), "%s, with a new post on top", order)
		s.setState(newer, visibility.Deleted)
		s.setState(posts[1], visibility.Deleted)
		s.catchUp()
		assert.Equal(t, idsOf(posts[2:4]...), found(s.Guest(), order, two), "%s, without the cursor's post", order)
	}
}

func TestOnlyTheListByRelevanceEndsAfter1000Posts(t *testing.T) {
	s := start(t)
	thread := s.article("word", "")
	for range 1010 {
		s.comment(thread, "word")
	}
	s.catchUp()

	for order, want := range map[string]int{"RELEVANCE": 1000, "NEWEST": 1011} {
		hits := slices.Concat(apitest.PageFields(s.Guest().Pages(searchQuery, vars{"q": "word", "order": order, "first": 100}, "search"), "post.id")...)
		assert.Len(t, hits, want, order)
		assert.Len(t, slices.Compact(slices.Sorted(slices.Values(hits))), want, order)
		assert.Equal(t, order == "RELEVANCE", hits[0] == thread.id, "a title comes first by relevance")
	}
}

func TestBadArgumentsAreRefused(t *testing.T) {
	s := start(t)
	s.article("", "word")
	s.catchUp()
	byNewest := page(s.Guest(), "word").Get("pageInfo.endCursor").Str

	for want, arguments := range map[string]vars{
		"TOO_SHORT":  {"q": ""},
		"TOO_LONG":   {"q": strings.Repeat("가", 201)},
		"TOO_MANY":   {"q": strings.Repeat("a ", 21)},
		"TOO_LARGE":  {"q": "word", "first": 101},
		"BAD_CURSOR": {"q": "word", "order": "RELEVANCE", "after": byNewest},
	} {
		assert.Contains(t, s.Guest().Reason(searchQuery, arguments), want)
	}
}

func TestSearchesBeyondTheBoundAreRefusedAtOnce(t *testing.T) {
	s := start(t, func(settings *search.Settings) { settings.MaxSearches = 1 })
	s.article("", "word")
	s.catchUp()
	s.articleTexts.Requests()

	// One runs and four wait, which leaves one to be refused.
	held, release := s.articleTexts.Hold()
	outcomes := make(chan string, 6)
	for range cap(outcomes) {
		go func() {
			answer, err := s.Guest().Try(searchQuery, vars{"q": "word"})
			assert.NoError(t, err)
			outcomes <- fmt.Sprint(answer.Get("errors.0.extensions.reason").Str, answer.Get("data.search.nodes.#").Int())
		}()
	}
	assert.Equal(t, "BUSY0", teststores.Receive(t, outcomes))
	teststores.Receive(t, held)
	assert.Len(t, s.articleTexts.Requests(), 1)
	release()
	for range 5 {
		assert.Equal(t, "1", teststores.Receive(t, outcomes))
	}
}

func TestSearchEndsAtItsDeadline(t *testing.T) {
	s := start(t, func(settings *search.Settings) { settings.SearchTimeout = time.Nanosecond })
	s.article("", "word")
	s.catchUp()

	assert.Equal(t, "UNAVAILABLE", s.Guest().Refusal(searchQuery, vars{"q": "word"}))
}
