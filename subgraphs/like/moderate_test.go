package like_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"madang/contract/call"
	"madang/contract/event"
	"madang/contract/visibility"
	"madang/internal/apitest"
	"madang/subgraphs/internal/hosttest"
)

func likesBy(h *hosttest.Host, user *hosttest.User) []call.Like {
	return hosttest.Call(h, call.ListLikes, call.LikerRange{User: user.User, Limit: 10})
}

func markLikes(h *hosttest.Host, mark visibility.Mark, likes []call.Like) {
	hosttest.Call(h, call.MarkLikes, call.Marking[call.Like]{Mark: mark, Targets: likes})
}

func TestLikeIsUncountedWhileAnyActionHidesIt(t *testing.T) {
	t.Parallel()
	h, articles := start(t)
	fan, article := h.Member(), articles.Add()
	fan.Ask(likeArticle, about(article))
	h.Member().Ask(likeArticle, about(article))
	likes := likesBy(h, fan)
	hosttest.Published(h, event.LikesChanged)

	last := countOf(h, article)
	for _, step := range []struct {
		mark  visibility.Mark
		count int
	}{
		{visibility.Mark{Action: 1}, 1}, {visibility.Mark{Action: 2}, 1}, {visibility.Mark{Action: 1, Undone: true}, 1},
		{visibility.Mark{Action: 2, Undone: true}, 2}, {visibility.Mark{Action: 2}, 2},
		{visibility.Mark{Action: 3, Undone: true}, 2}, {visibility.Mark{Action: 3}, 2},
	} {
		apitest.Together(3, func(int) { markLikes(h, step.mark, likes) })
		count, published := countOf(h, article), hosttest.Published(h, event.LikesChanged)
		require.Equal(t, step.count, count.Value, "%+v", step.mark)
		if count.Value == last.Value {
			assert.Empty(t, published)
		} else {
			assert.Equal(t, []event.LikeChange{{Article: article, Likes: event.Count{Value: step.count, Version: last.Version + 1}}}, published)
		}
		last = count
	}
}

func TestWithheldLikeCanBeTakenBackAndGivenAnew(t *testing.T) {
	t.Parallel()
	h, articles := start(t)
	fan, other, article := h.Member(), h.Member(), articles.Add()
	after := func(by *hosttest.User, mutation string) int {
		told := int(by.Ask(mutation, about(article)).Get("set.article.likeCount").Int())
		assert.Equal(t, told, countOf(h, article).Value)
		return told
	}
	after(fan, likeArticle)
	old := likesBy(h, fan)
	markLikes(h, visibility.Mark{Action: 1}, old)

	assert.Equal(t, 1, after(other, likeArticle))
	assert.Equal(t, 1, after(fan, likeArticle), "a repeat does not bring it back")
	assert.Equal(t, 1, after(fan, unlikeArticle), "it was in no count")
	assert.Equal(t, 2, after(fan, likeArticle))
	markLikes(h, visibility.Mark{Action: 2}, old)
	assert.Equal(t, 2, countOf(h, article).Value, "a late mark is for the old like")
	markLikes(h, visibility.Mark{Action: 1, Undone: true}, append(old, likesBy(h, fan)...))
	assert.Equal(t, 2, countOf(h, article).Value, "the undo does not count the user twice")
}
