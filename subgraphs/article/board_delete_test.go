package article_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"madang/contract/call"
	"madang/graph"
	"madang/internal/apitest"
	"madang/subgraphs/internal/hosttest"
)

const deleteBoard = `mutation($id: ID!) { deleteBoard(id: $id) { deletedId } }`

func TestBoardWithAnyArticleCannotBeDeleted(t *testing.T) {
	t.Parallel()
	f := start(t)
	for slug, fill := range map[string]func(board string) string{
		"posted": func(board string) string { return create(f.admin, vars{"boardId": board, "body": "hello"}) },
		"moved-in": func(board string) string {
			home := f.newBoard("home")
			id := create(f.admin, vars{"boardId": home, "body": "hello"})
			f.move(id, board)
			f.admin.Ask(deleteBoard, vars{"id": home})
			return id
		},
	} {
		board := f.newBoard(slug)
		id := fill(board)
		assert.Equal(t, "CONFLICT", f.admin.Refusal(deleteBoard, vars{"id": board}), slug)
		f.hide(id)
		f.Settle()
		assert.Equal(t, "CONFLICT", f.admin.Refusal(deleteBoard, vars{"id": board}), "%s and hidden", slug)
		f.admin.Ask(deleteArticle, vars{"id": create(f.admin, vars{"boardId": board, "body": "a refused delete leaves the board open"})})
		f.admin.Ask(deleteArticle, vars{"id": id})
		for range 2 {
			assert.Equal(t, board, f.admin.Ask(deleteBoard, vars{"id": board}).Get("deleteBoard.deletedId").Str)
		}
	}
}

func TestDeletedBoardStaysGoneAndFreesItsSlug(t *testing.T) {
	t.Parallel()
	f := start(t)
	elsewhere := create(f.admin, vars{"boardId": f.newBoard("other"), "body": "hello"})
	f.admin.Ask(deleteBoard, vars{"id": f.general})
	f.Clock.Advance(time.Hour)
	f.Restart()

	assert.Equal(t, "NO_BOARD", f.admin.Reason(createArticle, vars{"input": vars{"boardId": f.general, "body": "x"}}))
	assert.Equal(t, "NO_BOARD", f.admin.Reason(updateBoard, vars{"input": vars{"id": f.general, "name": "x"}}))
	assert.Equal(t, "NO_BOARD", f.admin.Reason(moveArticle, vars{"id": elsewhere, "to": f.general}))
	assert.Len(t, hosttest.Call(f.Host, call.ListBoards, call.BoardRange{Limit: 10}), 1)
	for range 2 {
		again := f.newBoard("general")
		assert.Equal(t, again, graph.BoardID(*hosttest.Call(f.Host, call.ResolveSlugs, []string{"general"})[0]))
		f.admin.Ask(deleteBoard, vars{"id": again})
	}
}

func TestDeleteThatRacesAPostOrAMoveLeavesNoArticleOnADeletedBoard(t *testing.T) {
	t.Parallel()
	f := start(t)
	for round := range 30 {
		board, id := f.newBoard(fmt.Sprint("board-", round)), f.post("hello")
		arrive := func() string { return f.admin.Refusal(moveArticle, vars{"id": id, "to": board}) }
		if round%2 == 0 {
			arrive = func() string {
				return f.admin.Refusal(createArticle, vars{"input": vars{"boardId": board, "body": "hello"}})
			}
		}
		var arrived, deleted string
		apitest.Together(2, func(i int) {
			if i == 0 {
				arrived = arrive()
			} else {
				deleted = f.admin.Refusal(deleteBoard, vars{"id": board})
			}
		})
		assert.Contains(t, [][2]string{{"", "CONFLICT"}, {"NOT_FOUND", ""}, {"NOT_FOUND", "CONFLICT"}}, [2]string{arrived, deleted})
		key := graph.ParseBoardID(board)
		assert.Equal(t, arrived == "", f.Rows("articles WHERE board_id = ? OR moved_to = ?", key, key) == 1)
	}
}
