package article_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"madang/contract/call"
	"madang/internal/batch"
	"madang/subgraphs/internal/hosttest"
)

func TestBoardsAreListedInTheOrderOfTheirSlugs(t *testing.T) {
	t.Parallel()
	f := start(t)
	for _, slug := range []string{"zoo", "a1", "a-b"} {
		f.newBoard(slug)
	}
	for after, want := range map[string][]string{"": {"a-b", "a1"}, "a1": {"general", "zoo"}, "zoo": {}} {
		boards := hosttest.Call(f.Host, call.ListBoards, call.BoardRange{After: after, Limit: 2})
		assert.Equal(t, want, batch.Map(boards, func(b call.BoardEntry) string { return b.Slug }))
	}
}
