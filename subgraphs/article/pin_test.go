package article_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"madang/contract/call"
	"madang/graph"
	"madang/internal/apitest"
	"madang/internal/batch"
	"madang/internal/ids"
	"madang/subgraphs/internal/hosttest"
)

const setPinned = `mutation($id: ID!, $on: Boolean! = true) { setArticlePinned(articleId: $id, pinned: $on) { article { pinned version } } }`

func (f forum) pins(board string) []string {
	return batch.Map(hosttest.Call(f.Host, call.LoadBoards, []ids.ID{graph.ParseBoardID(board)})[0].Pins, graph.ArticleID)
}

func TestLastPinComesFirstAndAMoveLosesIt(t *testing.T) {
	t.Parallel()
	f := start(t)
	a, b, c, other := f.post("a"), f.post("b"), f.post("c"), f.newBoard("other")
	for _, id := range []string{b, a, c, b} {
		assert.JSONEq(t, `{"pinned":true,"version":1}`, f.admin.Ask(setPinned, vars{"id": id}).Get("setArticlePinned.article").Raw)
	}
	assert.Equal(t, []string{c, a, b}, f.pins(f.general), "a repeat changes nothing")
	f.admin.Ask(setPinned, vars{"id": a, "on": false})
	f.move(b, f.general)
	assert.Equal(t, []string{c, b}, f.pins(f.general))

	f.move(c, other)
	assert.Empty(t, f.pins(other))
	f.move(c, f.general)
	assert.Equal(t, []string{b}, f.pins(f.general))
	f.move(a, other)
	f.admin.Ask(setPinned, vars{"id": a})
	assert.Equal(t, []string{a}, f.pins(other))
}

func TestRacingPinsStopAtTwentyAndADeleteMakesRoom(t *testing.T) {
	t.Parallel()
	f := start(t)
	articles := batch.Map(slices.Repeat([]string{"hello"}, 24), f.post)
	refusals := make([]string, len(articles))
	apitest.Together(len(articles), func(i int) { refusals[i] = f.admin.Reason(setPinned, vars{"id": articles[i]}) })
	var pinned, refused []string
	for i, refusal := range refusals {
		if refusal == "" {
			pinned = append(pinned, articles[i])
		} else {
			assert.Equal(t, "TOO_MANY articleId 20", refusal)
			refused = append(refused, articles[i])
		}
	}
	require.Len(t, pinned, 20)
	assert.ElementsMatch(t, pinned, f.pins(f.general))

	f.hide(pinned[0])
	assert.Equal(t, "TOO_MANY articleId 20", f.admin.Reason(setPinned, vars{"id": refused[0]}), "a hidden article keeps its pin")
	f.admin.Ask(deleteArticle, vars{"id": pinned[1]})
	f.admin.Ask(setPinned, vars{"id": refused[0]})
	pinned[1] = refused[0]
	assert.ElementsMatch(t, pinned, f.pins(f.general))
}
