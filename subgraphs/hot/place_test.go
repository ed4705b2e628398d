package hot_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"madang/contract/call"
	"madang/contract/visibility"
	"madang/graph"
)

func TestRankFollowsTheArticleToAnotherBoardAndOutOfSightAndBack(t *testing.T) {
	t.Parallel()
	r := start(t)
	article := r.addLiked()
	ranked, none := []place{{article, 3}}, []place(nil)
	check := func(want ...[]place) {
		t.Helper()
		assert.Equal(t, want, [][]place{r.list(nil), r.list(vars{"board": graph.BoardID(r.articles.Board)}), r.list(vars{"board": graph.BoardID(r.otherBoard)})})
	}
	check(ranked, ranked, none)
	move := r.articles.Change(article, func(a *call.ArticleState) { a.MovedTo = r.otherBoard })
	check(ranked, none, none)
	r.Deliver(move)
	check(ranked, none, ranked)

	hide := r.articles.SetState(article, visibility.Hidden)
	r.Deliver(hide, likes(article, 2, 2))
	check(none, none, none)
	r.Deliver(r.articles.SetState(article, visibility.Live))
	r.Deliver(hide, move)
	ranked = []place{{article, 6}}
	check(ranked, none, ranked)
	r.Restart()
	check(ranked, none, ranked)
}
