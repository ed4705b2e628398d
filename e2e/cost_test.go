package e2e

import (
	"testing"

	"github.com/stretchr/testify/assert"

	st "madang/e2e/sitetest"
)

const fullPage = `query($size: Int!) { board(slug: "general") { articles(first: $size) { nodes {
	id title excerpt author { handle displayName } likeCount commentCount viewCount viewerHasLiked } } } }`

func TestPageCostsTheSameAtAnySize(t *testing.T) {
	t.Parallel()
	site := st.Start(t)
	authors, board := site.Crowd(10), site.General()
	for i := range 100 {
		article := authors[i%10].Post(board, "hello")
		if i%4 == 0 {
			authors[0].Ask(st.Like, st.Vars{"id": article})
			authors[1].Comment(article, "", "hello")
		}
	}
	site.Settle()
	read := func(size int) st.Cost {
		// The gateway remembers a token for a second of real time, so a new one is always looked up.
		reader := site.SignIn("user0")
		return site.Measure(func() {
			assert.Len(t, reader.Ask(fullPage, st.Vars{"size": size}).Get("board.articles.nodes").Array(), size)
		})
	}
	read(1) // Redis has the scripts from here on.

	for _, size := range []int{1, 30, 100} {
		site.WipeRedis()
		assert.Equal(t, st.Cost{
			Requests: map[string]int{
				"account/internal/identify": 1, "read/graphql": 1, "account/graphql": 1, "like/graphql": 1, "view/graphql": 1,
				"article/internal/resolve_slugs": 1, "article/internal/load_boards": 1, "article/internal/list_articles": 1,
				"article/internal/load_articles": 1, "like/internal/count_likes": 1, "comment/internal/count_comments": 1,
			},
			Reads:           map[string]int{"account": 2, "article": 5, "like": 2, "comment": 1, "view": 1},
			Writes:          map[string]int{},
			RedisRoundTrips: 32,
		}, read(size), "a cold page of %d", size)

		assert.Equal(t, st.Cost{
			Requests:        map[string]int{"account/internal/identify": 1, "read/graphql": 1, "account/graphql": 1, "like/graphql": 1, "view/graphql": 1},
			Reads:           map[string]int{"account": 1, "like": 1},
			Writes:          map[string]int{},
			RedisRoundTrips: 7,
		}, read(size), "a warm page of %d", size)
	}
	guest := site.Measure(func() { site.Guest().Ask(fullPage, st.Vars{"size": 30}) })
	assert.Empty(t, guest.Reads, "a guest's warm page needs no SQL")
}
