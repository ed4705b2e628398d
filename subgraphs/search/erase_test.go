package search_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"madang/contract/event"
	"madang/contract/visibility"
	"madang/graph"
	"madang/internal/teststores"
)

func TestDeletedAccountIsNoAuthorAtOnceAndItsPostsLeaveTheFiles(t *testing.T) {
	s := start(t)
	leaver := s.author
	article := s.article("", "word 1xylophone")
	s.edit(article, "word 2xylophone")
	s.author = s.NewID()
	kept := s.article("", "word")
	s.author = leaver
	comment := s.comment(kept, "word 3xylophone")
	s.catchUp()
	isInFiles := func() bool { return teststores.FilesHold(t, s.settings.SearchFolder, "xylophone") }
	require.True(t, isInFiles())

	s.mu.Lock()
	delete(s.users, leaver)
	s.mu.Unlock()
	assert.Empty(t, found(s.Guest(), "word", vars{"author": graph.UserID(leaver)}))

	s.Deliver(event.AccountDeleted.Event(0, event.Deletion{User: leaver, DeletePosts: true}))
	teststores.Until(t, func() bool { return len(s.articlesByAuthor.Requests()) > 0 })
	s.Restart()
	// The owners are slower than the search subgraph, and the events of their deletes never come.
	s.setState(article, visibility.Deleted)
	s.setState(comment, visibility.Deleted)
	teststores.Until(t, func() bool { return !isInFiles() })
	assert.Equal(t, idsOf(kept), found(s.Guest(), "word"))
}
