package search_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"madang/internal/teststores"
)

func TestPostThatMatchedByEarlierTextIsLeftOutThoughTheIndexHasCaughtUp(t *testing.T) {
	s := start(t)
	edited := s.article("", "word secret")
	comment := s.comment(s.article("", "other"), "word")
	s.catchUp()
	s.edit(edited, "word")

	held, release := s.commentTexts.Hold()
	hits := make(chan []string, 1)
	go func() {
		answer, err := s.Guest().Try(searchQuery, vars{"q": "word"})
		assert.NoError(t, err)
		hits <- idsIn(answer.Get("data.search"))
	}()
	teststores.Receive(t, held)
	s.catchUp()
	release()
	assert.Equal(t, idsOf(comment), teststores.Receive(t, hits))
}

func TestCursorOfAnotherSearchTellsNothingOfEarlierText(t *testing.T) {
	s := start(t)
	oldest, older := s.article("", "secret a"), s.article("", "secret b")
	edited, newest := s.article("", "secret edited"), s.article("", "secret c")
	for range 3 {
		s.article("", "other")
	}
	s.catchUp()
	after := func(query string) vars {
		return vars{"order": "RELEVANCE", "after": page(s.Guest(), query, vars{"order": "RELEVANCE"}).Get("pageInfo.endCursor").Str}
	}
	afterEdited, afterThree := after("edited"), after("other")
	s.edit(edited, "harmless")

	for _, when := range []string{"lagging", "caught up"} {
		assert.Equal(t, idsOf(newest, older, oldest), found(s.Guest(), "secret", afterEdited), when)
		assert.Equal(t, idsOf(oldest), found(s.Guest(), "secret", afterThree), when)
		s.catchUp()
	}
}
