package indextest

import (
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"madang/contract/event"
	"madang/contract/visibility"
	"madang/internal/ids"
	"madang/subgraphs/search/index"
)

func lateDocumentsAreIgnored(s *Site) {
	article := s.Article("", "")
	s.Put(article)
	for _, v1 := range []index.Document{s.Article("", "first"), s.Comment(article, "first")} {
		v2 := Edited(v1, "", "second")
		s.Put(v1)
		s.Put(v2, v1, v2)
		s.Put(v1)
		assert.Empty(s, s.Find("first"))
		assert.Equal(s, Posts(v2), s.Find("second"))

		s.Put(Edited(v1, "", "rebuilt"))
		assert.Equal(s, Posts(v2), s.Find("rebuilt -second"), "an equal revision replaces")

		s.Put(index.Removal(v1.Post, 3, visibility.Hidden))
		s.Put(v2)
		assert.Empty(s, s.Find("second"))
		assert.Empty(s, s.Find("rebuilt"))

		restored := v2
		restored.Revision = 4
		s.Put(restored)
		s.Put(index.Removal(v1.Post, 3, visibility.Hidden))
		assert.Equal(s, Posts(v2), s.Find("second"))

		s.Put(index.Removal(v1.Post, 0, visibility.Deleted))
		s.Put(restored, Edited(restored, "", "second"))
		assert.Empty(s, s.Find("second"), "a delete is final at any revision")
	}

	overtaken := s.Comment(article, "overtaken")
	s.Put(index.Removal(overtaken.Post, 2, visibility.Deleted))
	s.Put(overtaken)
	assert.Empty(s, s.Find("overtaken"))
}

func hitsTellTheirRevision(s *Site) {
	edited := Edited(s.Article("", ""), "", "snow")
	s.Put(edited)
	request := s.Request("snow")
	for _, request.Order = range []index.Order{index.Newest, index.Relevance} {
		hits, err := s.engine.Search(s.Context(), request)
		require.NoError(s, err)
		require.Len(s, hits, 1)
		assert.Equal(s, edited.Revision, hits[0].Revision)
	}
}

func commentsFollowTheirArticle(s *Site) {
	article := s.Article("", "")
	early, late, hidden := s.Comment(article, "snow"), s.Comment(article, "snow"), s.Comment(article, "snow")
	on := func(board ids.ID, except ...ids.ID) []event.PostRef {
		request := s.Request("snow")
		request.Board, request.ExceptBoards = board, except
		return s.search(request)
	}
	moved := func(to ids.ID, revision int) index.Document {
		document := article
		document.Board, document.Revision = to, revision
		return document
	}

	s.Put(early)
	assert.Empty(s, on(0), "its board is not known yet")
	s.Put(article)
	s.Put(late, hidden, index.Removal(hidden.Post, 2, visibility.Hidden))
	both := Posts(late, early)
	assert.Equal(s, both, on(board))

	s.Put(moved(otherBoard, 2))
	s.Put(article)
	assert.Equal(s, both, on(otherBoard))
	assert.Equal(s, both, on(0, board))
	assert.Empty(s, on(board))
	assert.Empty(s, on(0, otherBoard))

	s.Put(index.Removal(article.Post, 3, visibility.Hidden))
	assert.Empty(s, on(0))
	s.Put(moved(thirdBoard, 4))
	assert.Equal(s, both, on(thirdBoard))
}

func deletedArticleTakesItsComments(s *Site) {
	article, other := s.Article("", "snow"), s.Article("", "snow")
	live, hidden, late, kept := s.Comment(article, "snow"), s.Comment(article, "snow"), s.Comment(article, "snow"), s.Comment(other, "snow")
	s.Put(article, other, live, kept, index.Removal(hidden.Post, 2, visibility.Hidden))

	gone := index.Removal(article.Post, 2, visibility.Deleted)
	s.Put(gone)
	s.Put(late)
	assert.Equal(s, Posts(kept, other), s.Find("snow"))
	assert.ElementsMatch(s, []index.Entry{gone.Entry, other.Entry, kept.Entry}, s.scan(10))
}

func listsAndForgetsEntries(s *Site) {
	article, absent := Edited(s.Article("", ""), "", "snow"), s.Article("", "")
	article.Board = otherBoard
	comment, held := s.Comment(article, "snow"), index.Removal(s.Article("", "").Post, 7, visibility.Held)
	s.Put(article, comment, held)

	entries, err := s.engine.Entries(s.Context(), Posts(article, absent, comment, held))
	require.NoError(s, err)
	assert.Equal(s, map[event.PostRef]index.Entry{article.Post: article.Entry, comment.Post: comment.Entry, held.Post: held.Entry}, entries)
	for _, size := range []int{1, 2, 3} {
		assert.ElementsMatch(s, []index.Entry{article.Entry, comment.Entry, held.Entry}, s.scan(size))
	}

	require.NoError(s, s.engine.Forget(s.Context(), Posts(article, absent, held)))
	assert.Equal(s, []index.Entry{comment.Entry}, s.scan(10))
	assert.Empty(s, s.Find("snow"))
	article.Revision = 1
	s.Put(article)
	assert.Equal(s, Posts(comment, article), s.Find("snow"))
}

func (s *Site) scan(size int) []index.Entry {
	s.Helper()
	var all []index.Entry
	for cursor := ""; ; {
		entries, next, err := s.engine.Scan(s.Context(), cursor, size)
		require.NoError(s, err)
		require.LessOrEqual(s, len(entries), size)
		if all, cursor = append(all, entries...), next; next == "" {
			return all
		}
	}
}

func erasingKeepsTheRest(s *Site) {
	id, err := s.engine.ID(s.Context())
	require.NoError(s, err)
	require.NotEmpty(s, id)
	require.NoError(s, s.engine.Erase(s.Context()))

	kept, erased := s.Article("", "snow"), s.Article("", "snow")
	s.Put(kept, erased)
	s.Put(index.Removal(erased.Post, 2, visibility.Deleted))
	require.NoError(s, s.engine.Erase(s.Context()))
	s.Put(erased)
	assert.Equal(s, Posts(kept), s.Find("snow"))

	after, err := s.engine.ID(s.Context())
	require.NoError(s, err)
	assert.Equal(s, id, after)
}
