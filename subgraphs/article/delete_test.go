package article_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"madang/contract/call"
	"madang/contract/event"
	"madang/contract/viewer"
	"madang/contract/visibility"
	"madang/graph"
	"madang/internal/apitest"
	"madang/subgraphs/internal/hosttest"
)

func TestDeleteErasesTheTextAndCountsOnce(t *testing.T) {
	t.Parallel()
	f := start(t)
	author := f.Member()
	f.post("kept")
	id := create(author, vars{"boardId": f.general, "title": "secret", "body": "secret", "attachments": []vars{{"url": "https://example.com/secret"}}})
	assert.Equal(t, 2, f.count(f.general))
	hosttest.Published(f.Host, event.ArticleChanged)

	deleters := []*hosttest.User{f.admin, f.WithRole(viewer.Moderator), author}
	apitest.Together(9, func(i int) {
		assert.Equal(t, id, deleters[i%3].Ask(deleteArticle, vars{"id": id}).Get("deleteArticle.deletedId").Str)
	})

	assert.Equal(t, visibility.Deleted, hosttest.Call(f.Host, call.CheckArticle, graph.ParseArticleID(id)).State)
	assert.Equal(t, "NOT_FOUND", author.Refusal(updateArticle, vars{"input": vars{"id": id, "expectedVersion": 2, "body": "back"}}))
	assert.Equal(t, 1, f.Rows("articles WHERE title = '' AND body = '' AND excerpt = '' AND attachments IS NULL"))
	assert.Equal(t, 1, f.count(f.general))
	summary, _ := f.load(id)
	assert.True(t, summary.Deleted)
	published := hosttest.Published(f.Host, event.ArticleChanged)
	require.Len(t, published, 1)
	winner := published[0].Actor
	assert.True(t, slices.ContainsFunc(deleters, func(u *hosttest.User) bool { return u.User == winner }), "the actor is one of the deleters")
	told := event.ArticleChange{Article: *summary, Actor: winner, Before: &event.Place{Board: summary.Board}, BoardCount: &event.Count{Value: 1, Version: 3}}
	assert.Equal(t, told, published[0])
}
