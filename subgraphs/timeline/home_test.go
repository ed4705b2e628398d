package timeline_test

import (
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"madang/graph"
	"madang/internal/apitest"
	"madang/internal/batch"
	"madang/internal/ids"
	"madang/internal/teststores"
	"madang/subgraphs/internal/hosttest"
	"madang/subgraphs/timeline"
	"madang/subgraphs/timeline/cassandra"
	"madang/subgraphs/timeline/rows"
)

func TestHomeChecksSignInAndThenItsArguments(t *testing.T) {
	t.Parallel()
	n := start(hosttest.New(t), timeline.Settings{})
	assert.Equal(t, "UNAUTHENTICATED", n.Guest().Refusal(homePage, vars{"first": 0}))
	assert.Equal(t, "BAD_USER_INPUT after", n.Member().Refusal(homePage, vars{"first": 1, "after": "nonsense"}))
}

func TestTimelinesScrollPastTheirWindows(t *testing.T) {
	onBothStores(t, timeline.Settings{Window: 7}, func(t *testing.T, n *network) {
		reader, friend, stranger := n.Member(), n.Member(), n.Member()
		n.follow(reader, friend)
		assert.Empty(t, home(reader))

		own := n.post(12, stranger)
		articles := n.post(10, reader, friend)
		assert.Equal(t, inPages(articles, 4), homePages(reader, 4))
		assert.Equal(t, inPages(own, 4), n.authorPages(stranger))

		n.Restart()
		articles = append(n.post(1, friend), articles...)
		assert.Equal(t, inPages(articles, 3), homePages(reader, 3), "one post does not pass for the whole of an evicted window")
	})
}

func TestUnfollowsAndDeletesLeavePagesFullBeforeTheirEventsCome(t *testing.T) {
	onBothStores(t, timeline.Settings{Window: 7}, func(t *testing.T, n *network) {
		reader, kept, dropped := n.Member(), n.Member(), n.Member()
		n.follow(reader, kept)
		n.follow(reader, dropped)
		articles := n.post(9, kept)
		n.post(8, dropped)
		home(reader)

		n.unfollow(reader, dropped)
		n.delete(articles[1])
		articles = slices.Delete(articles, 1, 2)
		assert.Equal(t, inPages(articles, 4), homePages(reader, 4))
		assert.Equal(t, inPages(articles, 4), n.authorPages(kept))
	})
}

func TestHomeReachesBackOnlySoFarAndAnAuthorsListForGood(t *testing.T) {
	const day = 24 * time.Hour
	onBothStores(t, timeline.Settings{Retention: 10 * day}, func(t *testing.T, n *network) {
		reader, author := n.Member(), n.Member()
		n.follow(reader, author)
		old := n.post(2, author)
		n.Clock.Advance(9 * day)
		recent := n.post(1, author)
		assert.Equal(t, slices.Concat(recent, old), home(reader))

		n.Clock.Advance(2 * day)
		assert.Equal(t, recent, home(reader))
		assert.Equal(t, [][]string{slices.Concat(recent, old)}, n.authorPages(author))
		apitest.Eventually(t, func(t *assert.CollectT) { assert.LessOrEqual(t, n.Rows("deliveries"), 2) })
	})
}

func TestPagesAreFullBehindThousandsOfHiddenEntries(t *testing.T) {
	onBothStores(t, timeline.Settings{Window: 7}, func(t *testing.T, n *network) {
		reader, loyal, prolific := n.Member(), n.Member(), n.Member()
		n.setFollow(reader.User, loyal.User, true)
		n.setFollow(reader.User, prolific.User, true)
		byLoyal, byProlific := n.seed(t, 3, loyal, reader), n.seed(t, 6006, prolific, reader)
		flood, survivors := byProlific[:6000], byProlific[6000:]
		require.Equal(t, flood[0], reader.Ask(homePage, vars{"first": 1}).Get("list.nodes.0.id").Str)

		n.unfollow(reader, prolific)
		assert.Equal(t, inPages(byLoyal, 2), homePages(reader, 2), "after an unfollow")
		n.followedLists.Requests()
		reader.Ask(homePage, vars{"first": 2})
		assert.Len(t, n.followedLists.Requests(), 4, "a page and a top-up, then whom the reader follows, and a page from their lists")

		for range 300 { // Too many to read the list of each.
			n.setFollow(reader.User, n.NewID(), true)
		}
		assert.Equal(t, inPages(byLoyal, 2), homePages(reader, 2), "after an unfollow, for one who follows hundreds")

		n.setFollow(reader.User, prolific.User, true)
		for _, article := range flood {
			n.delete(article)
		}
		assert.Equal(t, inPages(slices.Concat(survivors, byLoyal), 4), homePages(reader, 4), "after deletes")
		assert.Equal(t, inPages(survivors, 4), n.authorPages(prolific), "a profile")
	})
}

func TestOwnArticleIsOnTheFirstPageBehindThousandsOfUnfollowed(t *testing.T) {
	t.Parallel()
	n := start(hosttest.New(t), timeline.Settings{})
	reader := n.Member()
	own := n.post(1, reader)
	n.seed(t, 6000, n.Member(), reader)
	assert.Equal(t, [][]string{own}, homePages(reader, 10))
}

// seed writes articles straight into their author's list and one home timeline, as so many events
// would take long. It returns them newest first.
func (n *network) seed(t *testing.T, count int, author, reader user) []string {
	articles, _ := n.create(count, author)
	entries := batch.Map(articles, func(id string) rows.Entry { return rows.Entry{Article: graph.ParseArticleID(id), Author: author.User} })
	if s := n.settings; len(s.Cassandra.Hosts) > 0 {
		store, err := cassandra.Open(t.Context(), s.Cassandra, s.Keyspace, s.Retention, n.Clock.Now, teststores.Log(t))
		require.NoError(t, err)
		defer store.Close()
		require.NoError(t, store.AddPosts(t.Context(), entries...))
		require.NoError(t, store.Deliver(t.Context(), []ids.ID{reader.User}, entries))
		return articles
	}
	n.Insert("posts (id, board_id, author_id)", batch.Map(entries, func(e rows.Entry) []any { return []any{e.Article.ID, e.Article.Board, e.Author} }))
	n.Insert("deliveries (id, reader_id, article_id, board_id, author_id)", batch.Map(entries, func(e rows.Entry) []any {
		return []any{ids.Join(reader.User, e.Article.ID), reader.User, e.Article.ID, e.Article.Board, e.Author}
	}))
	return articles
}
