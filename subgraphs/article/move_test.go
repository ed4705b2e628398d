package article_test

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"madang/contract/call"
	"madang/contract/event"
	"madang/graph"
	"madang/internal/apitest"
	"madang/internal/batch"
	"madang/internal/events/stream"
	"madang/internal/ids"
	"madang/subgraphs/internal/hosttest"
)

const moveArticle = `mutation($id: ID!, $to: ID!) { moveArticle(articleId: $id, boardId: $to) { article { id version board { id } } } }`

func (f forum) move(id, to string) { f.admin.Ask(moveArticle, vars{"id": id, "to": to}) }

func (f forum) setReaders(board, readers string) {
	f.admin.Ask(updateBoard, vars{"input": vars{"id": board, "readers": readers}})
}

func TestMoveRaisesTheRevisionAndLeavesTheEditorsVersion(t *testing.T) {
	t.Parallel()
	f := start(t)
	author, other := f.Member(), f.newBoard("other")
	id := create(author, vars{"boardId": f.general, "body": "first"})

	moved := f.admin.Ask(moveArticle, vars{"id": id, "to": other}).Get("moveArticle.article")
	assert.JSONEq(t, fmt.Sprintf(`{"id":%q,"version":1,"board":{"id":%q}}`, id, other), moved.Raw)
	f.move(id, other) // It is there already, so this is no change.
	author.Ask(updateArticle, vars{"input": vars{"id": id, "expectedVersion": 1, "body": "second"}})
	f.admin.Ask(deleteArticle, vars{"id": id})

	type told struct {
		actor  ids.ID
		before *event.Place
	}
	byRevision := map[int]told{}
	for _, change := range hosttest.Published(f.Host, event.ArticleChanged) {
		assert.Equal(t, author.User, change.Article.Author)
		byRevision[change.Article.Revision()] = told{change.Actor, change.Before}
	}
	assert.Equal(t, map[int]told{
		1: {author.User, nil}, 2: {f.admin.User, &event.Place{Board: graph.ParseBoardID(f.general)}},
		3: {author.User, nil}, 4: {f.admin.User, &event.Place{Board: graph.ParseBoardID(other)}},
	}, byRevision)
	assert.Equal(t, []int{0, 0}, []int{f.count(f.general), f.count(other)})
}

func TestWritesTreatWhatIsOutOfSightAsMissing(t *testing.T) {
	t.Parallel()
	f := start(t)
	author, staffRoom := f.Member(), f.newBoard("staff")
	f.setReaders(staffRoom, "STAFF")
	draft := vars{"boardId": f.general, "body": "mine", "idempotencyKey": "key"}
	id := create(author, draft)

	assert.Equal(t, "STAFF_ONLY", author.Reason(moveArticle, vars{"id": id, "to": f.general}))
	assert.Equal(t, "NO_BOARD", author.Reason(moveArticle, vars{"id": id, "to": staffRoom}))
	assert.Equal(t, "NO_BOARD", author.Reason(createArticle, vars{"input": vars{"boardId": staffRoom, "body": "x"}}))
	assert.Equal(t, "NO_BOARD", author.Reason(updateBoard, vars{"input": vars{"id": staffRoom, "name": "x"}}))
	f.move(id, staffRoom)
	for range 2 {
		assert.Equal(t, "NO_ARTICLE", author.Reason(createArticle, vars{"input": draft}), "a retry")
		assert.Equal(t, "NO_ARTICLE", author.Reason(updateArticle, vars{"input": vars{"id": id, "expectedVersion": 1, "body": "x"}}))
		assert.Equal(t, "NO_ARTICLE", author.Reason(deleteArticle, vars{"id": id}))
		f.admin.Ask(deleteArticle, vars{"id": id})
	}
	assert.Equal(t, "NO_ARTICLE", f.admin.Reason(moveArticle, vars{"id": id, "to": f.general}))
}

func TestRacingMovesListAnArticleOnceAndCountsEqualLists(t *testing.T) {
	t.Parallel()
	f := start(t)
	boards := []string{f.general, f.newBoard("second"), f.newBoard("third")}
	articles := batch.Map([]string{"a", "b", "c", "d"}, f.post)
	apitest.Together(8, func(i int) {
		random := rand.New(rand.NewPCG(1, uint64(i)))
		for range 10 {
			f.move(articles[random.IntN(len(articles))], boards[random.IntN(len(boards))])
		}
	})
	// All the events come once more, in no order.
	f.Deliver(batch.Map(hosttest.Published(f.Host, event.ArticleChanged), func(c event.ArticleChange) stream.Event {
		return event.ArticleChanged.Event(c.Article.Board, c)
	})...)

	for _, board := range boards {
		want := []event.ArticleRef{}
		for _, id := range slices.Backward(articles) {
			if summary, _ := f.load(id); graph.BoardID(summary.CurrentBoard()) == board {
				want = append(want, summary.ArticleRef)
			}
		}
		assert.Equal(t, want, hosttest.Call(f.Host, call.ListArticles, call.ArticleRange{Board: graph.ParseBoardID(board), Limit: 10}))
		assert.Equal(t, len(want), f.count(board))
	}
}

func TestNumberedPagesInterleaveArrivalsAtAnyDepth(t *testing.T) {
	t.Parallel()
	f := start(t)
	own, other := f.seed(4100), f.newBoard("other")
	board, arrived := own[0].Board, []event.ArticleRef{}
	var seeded [][]any
	for _, i := range []int{0, 1, 2, 50, 3990, 4003, 4004, 4050, 4099} {
		ref := event.ArticleRef{ID: own[i].ID - 1, Board: graph.ParseBoardID(other)}
		arrived, seeded = append(arrived, ref), append(seeded, []any{ref.ID, ref.Board, f.admin.User, "", "", "moved"})
	}
	f.Insert("articles (id, board_id, author_id, title, excerpt, body)", seeded)
	for _, ref := range arrived {
		f.move(graph.ArticleID(ref), f.general)
	}
	f.move(graph.ArticleID(own[7]), other)
	f.Settle()

	all := slices.Concat(own[:7], own[8:], arrived)
	slices.SortFunc(all, func(a, b event.ArticleRef) int { return cmp.Compare(b.ID, a.ID) })
	for _, offset := range []int{0, 1, 3, 9, 10, 45, 3985, 4000, 4001, 4008, 4050, 4100, 4107, 4108, 4200} {
		listed := hosttest.Call(f.Host, call.ListArticles, call.ArticleRange{Board: board, Offset: offset, Limit: 20})
		first := min(offset, len(all))
		assert.Equal(t, event.ArticleIDs(all[first:min(first+20, len(all))]), event.ArticleIDs(listed), "offset %d", offset)
	}
}
