package read_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"madang/contract/event"
	"madang/contract/viewer"
	"madang/contract/visibility"
	"madang/internal/apitest"
	"madang/internal/events/stream"
	"madang/subgraphs/internal/hosttest"
)

func TestHiddenArticleIsInNoListAndComesBackWhateverTheOrderOfEvents(t *testing.T) {
	t.Parallel()
	s := start(t)
	articles := s.post(3)
	setState := func(state visibility.State) stream.Event {
		return s.change(articles[1], func(a *event.Article) { a.Changes, a.Withheld = a.Changes+1, state })
	}
	const query = `query($id: ID!) { article(id: $id) { id } board(slug: "general") { articles(first: 2) { nodes { id } } articlePage(size: 2) { nodes { id } } } }`
	check := func(by *hosttest.User, byID bool, listed ...string) {
		t.Helper()
		data := by.Ask(query, vars{"id": articles[1]})
		assert.Equal(t, byID, data.Get("article.id").Exists())
		assert.Equal(t, listed, apitest.Strings(data.Get("board.articles.nodes.#.id")))
		assert.Equal(t, listed, apitest.Strings(data.Get("board.articlePage.nodes.#.id")))
	}
	check(s.Guest(), true, articles[0], articles[1])
	counts := s.Guest().Subscribe(`subscription($ids: [ID!]!) { articleCounts(articleIds: $ids) { deleted } }`, vars{"ids": articles[1:2]})
	counts.Until("data.articleCounts.deleted", "false")
	created := s.Guest().Subscribe(`subscription { articleCreated { id } }`, nil)

	hide := setState(visibility.Hidden)
	s.Deliver(hide)
	check(s.Member(), false, articles[0], articles[2])
	check(s.WithRole(viewer.Moderator), true, articles[0], articles[2])
	counts.Until("data.articleCounts.deleted", "true")

	s.Deliver(setState(visibility.Live))
	s.Deliver(hide)
	check(s.Guest(), true, articles[0], articles[1])
	assert.Equal(t, articles[1], created.Next().Get("data.articleCreated.id").Str)
}
