package article_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"madang/contract/event"
	"madang/graph"
	"madang/internal/apitest"
	"madang/internal/teststores"
	"madang/subgraphs/internal/hosttest"
)

func TestLockedBoardHoldsUpOnlyItsOwnPosts(t *testing.T) {
	t.Parallel()
	f := start(t)
	if f.Stores.MySQL == "" || f.Stores.Lot != "" {
		t.Skip("SQLite locks the whole database, and on Vitess boards share no queue")
	}
	other := vars{"boardId": f.newBoard("other"), "body": "elsewhere"}
	create(f.admin, other)
	f.post("first")
	holder, err := f.Stores.Database(t, "article").BeginTx(t.Context(), nil)
	require.NoError(t, err)
	_, err = holder.ExecContext(t.Context(), "UPDATE board_counts SET version = version + 1 WHERE id = ?", int64(graph.ParseBoardID(f.general)))
	require.NoError(t, err)

	waiting := make(chan string, 1)
	go func() { waiting <- f.post("second") }()
	teststores.Until(t, func() bool {
		return f.Rows("information_schema.processlist WHERE db = DATABASE() AND info LIKE 'INSERT INTO `board_counts`%'") > 0
	})
	assert.NotEmpty(t, create(f.admin, other))
	assert.Empty(t, waiting)

	require.NoError(t, holder.Rollback())
	assert.NotEmpty(t, teststores.Receive(t, waiting))
	assert.Equal(t, 2, f.count(f.general))
}

func TestEventsOfABatchCarryTheCountThatItStored(t *testing.T) {
	t.Parallel()
	f := start(t)
	boards := []string{f.general, f.newBoard("other")}
	apitest.Together(40, func(i int) { create(f.admin, vars{"boardId": boards[i%2], "body": "hello"}) })

	newest := map[string]int{}
	for _, change := range hosttest.Published(f.Host, event.ArticleChanged) {
		board := graph.BoardID(change.Article.Board)
		newest[board] = max(newest[board], change.BoardCount.Value)
		assert.Equal(t, change.BoardCount.Value, change.BoardCount.Version, "only posts have changed the count")
	}
	assert.Equal(t, map[string]int{boards[0]: 20, boards[1]: 20}, newest)
	assert.Equal(t, 2, f.Rows("board_counts WHERE articles = 20 AND version = 20"))
}
