package search_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"madang/contract/event"
	"madang/contract/viewer"
	"madang/contract/visibility"
	"madang/graph"
	"madang/internal/teststores"
	"madang/subgraphs/search"
)

func TestCommentsFollowTheirArticleWithoutBeingReadAgain(t *testing.T) {
	s := start(t)
	staff, article := s.WithRole(viewer.Moderator), s.article("", "article")
	comment := s.comment(article, "word")
	s.catchUp()
	onStaffBoard := vars{"board": graph.BoardID(s.staffBoard)}
	expect := func(want ...*post) {
		t.Helper()
		s.commentTexts.Requests()
		s.catchUp()
		assert.Empty(t, s.commentTexts.Requests())
		assert.Equal(t, idsOf(want...), found(staff, "word", onStaffBoard))
		assert.Len(t, s.commentTexts.Requests(), len(want), "the engine proposes no other")
	}
	expect()
	s.move(article, s.staffBoard)
	expect(comment)
	s.setState(article, visibility.Hidden)
	expect()
	s.setState(article, visibility.Live)
	expect(comment)
	s.setState(article, visibility.Deleted)
	expect()
}

func TestLateAndRepeatedEventsChangeNothing(t *testing.T) {
	s := start(t)
	article, deleted := s.article("", "first"), s.article("", "first")
	comment := s.comment(article, "first")
	for _, p := range []*post{article, comment} {
		s.edit(p, "second")
		s.setState(p, visibility.Hidden)
		s.setState(p, visibility.Live)
		s.edit(p, "third")
	}
	s.setState(deleted, visibility.Deleted)
	history := s.pending
	s.catchUp()

	for _, late := range history {
		s.Deliver(late)
		assert.Equal(t, idsOf(comment, article), found(s.Guest(), "third"))
		s.articleTexts.Requests()
		s.commentTexts.Requests()
		assert.Empty(t, append(found(s.Guest(), "first"), found(s.Guest(), "second")...))
		assert.Empty(t, append(s.articleTexts.Requests(), s.commentTexts.Requests()...), "the engine has no old text to propose")
	}
}

func TestEventThatChangesNothingIndexedReadsNoText(t *testing.T) {
	s := start(t)
	article := s.article("", "word")
	s.catchUp()
	s.articleTexts.Requests()

	s.change(article, func(summary *event.Article) { summary.Locked = true })
	s.catchUp()
	s.Deliver(event.ThreadChanged.Event(article.Post.ID, event.ThreadChange{Article: article.Article, Kind: event.Edited}))
	assert.Empty(t, append(s.articleTexts.Requests(), s.commentTexts.Requests()...))
	assert.Equal(t, idsOf(article), found(s.Guest(), "word"))
}

func TestEventsThatArriveTogetherShareTheirReads(t *testing.T) {
	s := start(t)
	article := s.article("", "article")
	for range 200 {
		s.comment(article, "word")
	}
	s.catchUp()

	assert.Less(t, len(s.commentTexts.Requests()), 50)
}

func TestCommentThatIsRestoredWhileItIsIndexedIsFound(t *testing.T) {
	s := start(t)
	comment := s.comment(s.article("", "article"), "word")
	s.catchUp()

	held, release := s.commentTexts.Hold()
	s.Enqueue(s.setState(comment, visibility.Hidden))
	teststores.Receive(t, held)
	s.setState(comment, visibility.Live) // Another process has handled this event already.
	release()
	s.Settle()
	assert.Equal(t, idsOf(comment), found(s.Guest(), "word"))
}

func TestEventsWaitForAnIndexThatCannotBeOpened(t *testing.T) {
	obstacle := filepath.Join(t.TempDir(), "a file")
	require.NoError(t, os.WriteFile(obstacle, nil, 0o600))
	s := start(t, func(settings *search.Settings) { settings.SearchFolder = filepath.Join(obstacle, "index") })
	article := s.article("", "word")
	s.Enqueue(s.pending...)
	teststores.Until(t, func() bool { return len(s.articleTexts.Requests()) > 0 })
	assert.Equal(t, "UNAVAILABLE", s.Guest().Refusal(searchQuery, vars{"q": "word"}))
	assert.True(t, s.Guest().Entity("Site", "site", "searchable").Get("searchable").Bool())

	require.NoError(t, os.Remove(obstacle))
	s.Settle()
	assert.Equal(t, idsOf(article), found(s.Guest(), "word"))
}

func TestSiteWithoutAnIndexSaysSoAndKeepsNoEvents(t *testing.T) {
	s := start(t, func(settings *search.Settings) { settings.SearchFolder = "" })
	s.comment(s.article("", "word"), "word")
	s.catchUp()

	assert.Equal(t, "false", s.Guest().Entity("Site", "site", "searchable").Get("searchable").Raw)
	assert.Equal(t, "null", page(s.Guest(), "word").Raw)
}
