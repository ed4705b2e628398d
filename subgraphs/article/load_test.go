package article_test

import (
	"fmt"
	"maps"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"madang/contract/call"
	"madang/contract/event"
	"madang/graph"
	"madang/internal/ids"
	"madang/internal/text/markdown"
	"madang/subgraphs/internal/hosttest"
)

// seed writes n old articles a minute apart straight into the tables, and returns them newest first.
func (f forum) seed(n int) (articles []event.ArticleRef) {
	board, spans := graph.ParseBoardID(f.general), map[string][]any{}
	var seeded [][]any
	for i := range n {
		id := ids.FirstAt(f.Clock.Now().Add(-time.Hour - time.Duration(i)*time.Minute))
		articles = append(articles, event.ArticleRef{ID: id, Board: board})
		seeded = append(seeded, []any{id, board, f.admin.User, "", "seeded", markdown.Rules, "seeded"})
		for _, shift := range []int{54, 48, 42} {
			key := fmt.Sprintf("%d:%d:%d", int64(board), shift, int64(id>>shift))
			if spans[key] == nil {
				spans[key] = []any{key, board, shift, id >> shift, 0}
			}
			spans[key][4] = spans[key][4].(int) + 1
		}
	}
	f.Insert("articles (id, board_id, author_id, title, excerpt, excerpt_rules, body)", seeded)
	f.Insert("spans (id, board_id, shift, prefix, articles)", slices.Collect(maps.Values(spans)))
	return articles
}

func (f forum) delete(ref event.ArticleRef) {
	f.admin.Ask(deleteArticle, vars{"id": graph.ArticleID(ref)})
}

func TestListHoldsABoardsLiveArticlesNewestFirst(t *testing.T) {
	t.Parallel()
	f := start(t)
	articles := f.seed(8)
	f.delete(articles[3])
	create(f.admin, vars{"boardId": f.newBoard("other"), "body": "elsewhere"})
	board, all := articles[0].Board, event.ArticleIDs(articles)

	for wanted, want := range map[call.ArticleRange][]ids.ID{
		{Board: board, Limit: 5}:                 {all[0], all[1], all[2], all[4], all[5]},
		{Board: board, Offset: 4, Limit: 5}:      all[5:],
		{Board: board, Before: all[1], Limit: 2}: {all[2], all[4]},
		{Board: board, Before: all[3], Limit: 2}: all[4:6],
	} {
		assert.Equal(t, want, event.ArticleIDs(hosttest.Call(f.Host, call.ListArticles, wanted)), "%+v", wanted)
	}
}

// A timeline asks about this many at once, when it reads on past deleted articles.
func TestStatesOfTwoThousandArticlesComeInOneAnswer(t *testing.T) {
	t.Parallel()
	f := start(t)
	articles := f.seed(2000)
	f.delete(articles[1000])
	states := hosttest.Call(f.Host, call.LoadArticleStates, articles)
	require.Len(t, states, len(articles))
	for i, state := range states {
		require.Equal(t, []any{articles[i], f.admin.User, i == 1000}, []any{state.ArticleRef, state.Author, state.IsGone()})
	}
}
