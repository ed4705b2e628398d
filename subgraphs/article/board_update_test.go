package article_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"madang/contract/call"
	"madang/contract/event"
	"madang/graph"
	"madang/internal/ids"
	"madang/subgraphs/internal/hosttest"
)

func TestBoardUpdateKeepsOmittedFieldsAndClearsTheDescription(t *testing.T) {
	t.Parallel()
	f := start(t)
	id := f.admin.Ask(createBoard, vars{"input": vars{"slug": "go", "name": "Go", "description": "Talk"}}).Get("createBoard.board.id").Str
	hosttest.Published(f.Host, event.BoardChanged)
	for _, step := range []struct {
		input vars
		want  string
	}{
		{vars{"id": id, "name": "Golang"}, `{"name":"Golang","description":"Talk","maxCommentDepth":10}`},
		{vars{"id": id, "description": nil, "maxCommentDepth": 2}, `{"name":"Golang","description":null,"maxCommentDepth":2}`},
	} {
		updated := f.admin.Ask(updateBoard, vars{"input": step.input}).Get("updateBoard.board")
		assert.JSONEq(t, step.want, updated.Raw)
		stored := hosttest.Call(f.Host, call.LoadBoards, []ids.ID{graph.ParseBoardID(id)})[0]
		assert.Equal(t, updated.Get("name").Str, stored.Name)
		assert.Equal(t, updated.Get("description").Str, stored.Description)
		assert.EqualValues(t, updated.Get("maxCommentDepth").Int(), stored.MaxCommentDepth)
		assert.Equal(t, []event.BoardChange{{Board: *stored, Actor: f.admin.User}}, hosttest.Published(f.Host, event.BoardChanged))
	}
}

func TestArticleTakesItsBoardsPresentCommentDepth(t *testing.T) {
	t.Parallel()
	f := start(t)
	ref := graph.ParseArticleID(f.post("hello"))
	for _, depth := range []int{1, 2, 50} {
		f.admin.Ask(updateBoard, vars{"input": vars{"id": f.general, "maxCommentDepth": depth}})
		assert.Equal(t, depth, hosttest.Call(f.Host, call.CheckArticle, ref).MaxCommentDepth)
	}
}
