package like_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"madang/contract/event"
	"madang/internal/apitest"
	"madang/internal/batch"
	"madang/subgraphs/internal/hosttest"
)

func TestLikeAndUnlikeAreIdempotent(t *testing.T) {
	t.Parallel()
	h, articles := start(t)
	fan, article := h.Member(), articles.Add()
	for _, step := range []struct {
		mutation, liked string
		count           event.Count
	}{
		{likeArticle, "true", event.Count{Value: 1, Version: 1}},
		{unlikeArticle, "false", event.Count{Value: 0, Version: 2}},
	} {
		for range 2 {
			want := fmt.Sprintf(`{"likeCount":%d,"viewerHasLiked":%s}`, step.count.Value, step.liked)
			assert.JSONEq(t, want, fan.Ask(step.mutation, about(article)).Get("set.article").Raw)
			assert.Equal(t, step.liked, hasLiked(fan, article))
			assert.Equal(t, step.count, countOf(h, article))
		}
		assert.Equal(t, "false", hasLiked(h.Guest(), article))
		likers := []event.Liker{{User: fan.User, Liked: step.liked == "true", Version: step.count.Version}}
		published := hosttest.Published(h, event.LikesChanged)
		if assert.Len(t, published, 1) && assert.NotZero(t, published[0].At) {
			assert.Equal(t, event.LikeChange{Article: article, Likes: step.count, Author: articles.Author, Likers: likers, At: published[0].At}, published[0])
		}
	}
}

func TestHundredFirstLikesAtOnceCountAHundred(t *testing.T) {
	t.Parallel()
	h, articles := start(t)
	article, fans := articles.Add(), make([]*hosttest.User, 100)
	for i := range fans {
		fans[i] = h.Member()
	}
	apitest.Together(130, func(i int) { fans[i%100].Ask(likeArticle, about(article)) })

	count := countOf(h, article)
	assert.Equal(t, 100, count.Value)
	assert.Equal(t, 100, h.Rows("likes"))
	assert.Contains(t, batch.Map(hosttest.Published(h, event.LikesChanged), func(c event.LikeChange) event.Count { return c.Likes }), count)
}
