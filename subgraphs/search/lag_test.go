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
