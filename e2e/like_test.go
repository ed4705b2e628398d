package e2e

import (
	"testing"

	"github.com/stretchr/testify/assert"

	st "madang/e2e/sitetest"
)

const likeState = `query($id: ID!) { article(id: $id) { likeCount viewerHasLiked } }`

func TestLikeAndUnlikeAreIdempotent(t *testing.T) {
	t.Parallel()
	site := st.Start(t)
	fan := site.SignUp("fan")
	article := st.Vars{"id": fan.Post(site.General(), "hello")}

	for range 2 {
		const liked = `{"likeCount":1,"viewerHasLiked":true}`
		assert.JSONEq(t, liked, fan.Ask(st.Like, article).Get("likeArticle.article").Raw)
		assert.JSONEq(t, liked, fan.Ask(likeState, article).Get("article").Raw)
	}
	assert.JSONEq(t, `{"likeCount":1,"viewerHasLiked":false}`, site.Guest().Ask(likeState, article).Get("article").Raw)
	for range 2 {
		const unliked = `{"likeCount":0,"viewerHasLiked":false}`
		assert.JSONEq(t, unliked, fan.Ask(st.Unlike, article).Get("unlikeArticle.article").Raw)
		assert.JSONEq(t, unliked, fan.Ask(likeState, article).Get("article").Raw)
	}
}

func TestHundredFirstLikesAtOnceCountAHundred(t *testing.T) {
	t.Parallel()
	site := st.Start(t)
	fans := site.Crowd(100)
	article := st.Vars{"id": fans[0].Post(site.General(), "hello")}

	st.Together(130, func(i int) { fans[i%100].Ask(st.Like, article) })

	assert.EqualValues(t, 100, site.Guest().Ask(likeState, article).Get("article.likeCount").Int())
	assert.Equal(t, 100, site.Rows("like", "likes"))
}

func TestViewersOfOneQueryGetTheirOwnLikes(t *testing.T) {
	t.Parallel()
	site := st.Start(t)
	viewers := site.Crowd(2)
	article := st.Vars{"id": viewers[0].Post(site.General(), "hello")}
	viewers[0].Ask(st.Like, article)

	st.Together(100, func(i int) {
		assert.Equal(t, i%2 == 0, viewers[i%2].Ask(likeState, article).Get("article.viewerHasLiked").Bool())
	})
}

func TestDeletedArticleLosesItsLikesAndTakesNoMore(t *testing.T) {
	t.Parallel()
	site := st.Start(t)
	fan := site.SignUp("fan")
	deleted, kept := st.Vars{"id": fan.Post(site.General(), "one")}, st.Vars{"id": fan.Post(site.General(), "two")}
	fan.Ask(st.Like, deleted)
	fan.Ask(st.Like, kept)

	fan.Ask(st.DeleteArticle, deleted)

	assert.Equal(t, "NOT_FOUND", fan.Refusal(st.Like, deleted))
	site.Settle()
	assert.Equal(t, 1, site.Rows("like", "likes"))
	assert.True(t, fan.Ask(likeState, kept).Get("article.viewerHasLiked").Bool())
}

func TestLikesWorkWhileTheArticleServiceIsDown(t *testing.T) {
	t.Parallel()
	site := st.Start(t)
	fan := site.SignUp("fan")
	article := st.Vars{"id": fan.Post(site.General(), "hello")}
	site.TakeDown("article")

	assert.EqualValues(t, 1, fan.Ask(st.Like, article).Get("likeArticle.article.likeCount").Int())
}
