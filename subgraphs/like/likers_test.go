package like_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"madang/contract/call"
	"madang/contract/event"
	"madang/contract/viewer"
	"madang/contract/visibility"
	"madang/internal/apitest"
	"madang/internal/ids"
	"madang/subgraphs/internal/hosttest"
)

func TestEventsNameWhoCameAndWentEvenIfTheCountStays(t *testing.T) {
	t.Parallel()
	h, articles := start(t)
	article, users := articles.Add(), []*hosttest.User{h.Member(), h.Member(), h.Member(), h.Member(), h.Member(), h.Member()}
	apitest.Together(len(users), func(i int) {
		for round := range 8 + i {
			users[i].Ask([]string{likeArticle, unlikeArticle}[round%2], about(article))
		}
	})
	latest := map[ids.ID]event.Liker{}
	for _, change := range hosttest.Published(h, event.LikesChanged) {
		assert.Equal(t, articles.Author, change.Author)
		for _, liker := range change.Likers {
			if liker.Version > latest[liker.User].Version {
				latest[liker.User] = liker
			}
		}
	}
	require.Len(t, latest, len(users))
	for i, user := range users {
		assert.Equal(t, i%2 == 1, latest[user.User].Liked)
	}
	assert.Equal(t, len(users)/2, countOf(h, article).Value)
}

func TestOnlyThoseWhoSeeAListedArticleCanLikeIt(t *testing.T) {
	t.Parallel()
	h, articles := start(t)
	article, member, staff := articles.Add(), h.Member(), h.WithRole(viewer.Moderator)
	articles.Change(article, func(a *call.ArticleState) { a.Readers = visibility.Staff })
	apitest.Together(2, func(i int) {
		for range 10 { // The two share batches.
			assert.Equal(t, []string{"NO_ARTICLE", ""}[i], []*hosttest.User{member, staff}[i].Send(likeArticle, about(article)).Get("errors.0.extensions.reason").Str)
		}
	})
	h.Deliver(articles.SetState(article, visibility.Hidden))
	assert.Equal(t, "WITHHELD", staff.Reason(unlikeArticle, about(article)))
	assert.Equal(t, 1, countOf(h, article).Value, "a hide keeps the likes")
}
