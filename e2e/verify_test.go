package e2e

import (
	"context"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"madang/contract/event"
	st "madang/e2e/sitetest"
	"madang/graph"
	"madang/internal/admin/verify"
	"madang/internal/batch"
	"madang/internal/teststores"
)

// derivedSite has some of everything that is derived, and its caches are warm.
type derivedSite struct {
	*st.Site
	t *testing.T
	// star is merged on read. reader follows both authors, and fan only the star.
	author, star, reader, fan *st.Client
	board, article, doomed    string
	// moved came to the board from another. comment is liked, and has a reply.
	moved, comment string
}

func startWithDerivedData(t *testing.T, flags ...string) *derivedSite {
	s := &derivedSite{Site: st.StartOnRedis(t, append(flags, "--fanout-threshold=2")...), t: t}
	s.author, s.star, s.reader, s.fan, s.board = s.SignUp("author"), s.SignUp("star"), s.SignUp("reader"), s.SignUp("fan"), s.General()
	s.article, s.doomed = s.author.Post(s.board, "first"), s.author.Post(s.board, "doomed")
	s.Clock.Advance(2 * st.Patience) // While the clock stands still, IDs of different subgraphs are in no order.
	s.reader.Ask(st.Follow, st.Vars{"id": s.author.ID})
	for _, user := range []*st.Client{s.reader, s.fan} {
		user.Ask(st.Follow, st.Vars{"id": s.star.ID})
		for _, article := range []string{s.article, s.doomed} {
			user.Ask(st.Like, st.Vars{"id": article})
			user.Ask(st.DeleteComment, st.Vars{"id": user.Comment(article, user.Comment(article, "", "kept"), "gone")})
		}
	}
	s.star.Post(s.board, "famous")
	admin := s.Admin()
	s.moved, s.comment = admin.Post(admin.NewBoard("other"), "moved"), admin.Comment(s.article, "", "liked")
	admin.Ask(moveArticle, st.Vars{"id": s.moved, "to": s.board})
	admin.Comment(s.article, s.comment, "reply")
	admin.Ask(`mutation($id: ID!) { likeComment(commentId: $id) { __typename } }`, st.Vars{"id": s.comment})
	s.reader.Ask(st.View, st.Vars{"id": s.article})
	s.SaveViews(s.article, 1)
	s.answers()
	return s
}

// derivedData is all that a reader sees of it.
const derivedData = `{
	boards { nodes { name } }
	board(slug: "general") { articleCount articles { nodes { body likeCount commentCount viewCount author { displayName } } } }
	latestArticles { nodes { body comments { nodes { replyCount likeCount pageNumber(size: 1) } } } }
	active: board(slug: "general") { articles(order: ACTIVE) { nodes { body } } }
	hotArticles { nodes { score article { body } } }
	homeTimeline { nodes { body } }
	viewer { followingCount }
	user(handle: "author") { followerCount followers { nodes { handle } } articles { nodes { body } } }
}`

func (s *derivedSite) answers() string { return s.reader.Ask(derivedData, nil).Raw }

// runChecks lists what differed as "what ID", and logs the rest.
func (s *derivedSite) runChecks(repair bool) (listed []string) {
	assert.NoError(s.t, s.Verify(s.t.Context(), repair, func(note verify.Note) {
		if d := note.Difference; d != nil {
			s.t.Log(d)
			listed = append(listed, d.What+" "+d.ID)
		}
	}))
	return listed
}

// rebuilds checks that verify lists the differences and leaves them, and that one rebuild ends them.
func (s *derivedSite) rebuilds(differences ...string) {
	s.t.Helper()
	assert.Subset(s.t, s.runChecks(false), differences)
	assert.Subset(s.t, s.runChecks(true), differences)
	s.Settle()
	assert.Empty(s.t, s.runChecks(false), differences)
}

func TestRebuildRepairsEachKindOfDamage(t *testing.T) {
	t.Parallel()
	s := startWithDerivedData(t)
	ofModeration, queue := s.moderationDamage()
	right, rightQueue := s.answers(), queue()
	require.Empty(t, s.runChecks(false))

	ref, author, reader := graph.ParseArticleID(s.article), graph.ParseUserID(s.author.ID), graph.ParseUserID(s.reader.ID)
	inSQL := func(subgraph, statement string, args ...any) func() {
		return func() { s.Exec(subgraph, statement, args...) }
	}
	// inRedis runs a command on each key that matches.
	inRedis := func(subgraph, pattern string, command ...any) func() {
		return func() {
			keys := slices.DeleteFunc(s.RedisKeys(subgraph), func(key string) bool { return !regexp.MustCompile(pattern).MatchString(key) })
			require.NotEmpty(t, keys, pattern)
			for _, key := range keys {
				require.NoError(t, s.Redis.Do(t.Context(), slices.Insert(slices.Clone(command), 1, any(key))...).Err())
			}
		}
	}
	// No event or fill could displace a copy of such a version.
	forged := func(subgraph, pattern, part, value string) func() {
		return inRedis(subgraph, pattern, "HSET", part, value, part+":version", 99)
	}
	const count, text = `{"value":7,"version":99}`, `{"version":99,"markdown":"forged","title":"forged","name":"forged","displayName":"forged"}`
	articleKey, today := ":article:{"+ref.ID.String(), ref.ID.Time().Format(time.DateOnly)

	damage := map[string]func(){
		"article count " + s.board:           inSQL("article", "UPDATE board_counts SET articles = 9"),
		"page index " + s.board:              inSQL("article", "UPDATE spans SET articles = 9 WHERE shift = 48"),
		"moved article's arrival " + s.moved: inSQL("article", "DELETE FROM arrivals"),
		"article's listing " + s.article:     inSQL("article", "UPDATE listings SET readers = 2"),
		"article's activity " + s.article:    inSQL("article", "UPDATE listings SET active = id"),
		"reply count " + s.comment:           inSQL("comment", "UPDATE comments SET replies = 7"),
		"thread's page index " + s.article: func() {
			s.Insert("comment", "blocks (id, article_id, last_path, size)", [][]any{{1, ref.ID, "00000", 9}})
		},
		"comment's like count " + s.comment: inSQL("like", "UPDATE comment_like_counts SET likes = 9"),
		"likes of deleted comment " + graph.CommentID(event.CommentRef{ID: 1, Article: ref.ID}): func() {
			s.Insert("like", "comment_likes (id, article_id, comment_id, user_id)", [][]any{{1, ref.ID, 1, reader}})
		},
		"cached site list EVERYONE-newest":               inRedis("article", ":recent:{EVERYONE-newest}$", "ZREMRANGEBYLEX", "[e", "+"),
		"cached list by activity " + s.board + "-active": inRedis("article", ":recent:{b_.*}$", "ZREMRANGEBYLEX", "[e", "+"),
		"like count " + s.article:                        inSQL("like", "UPDATE like_counts SET likes = 9"),
		"comment count " + s.article:                     inSQL("comment", "UPDATE threads SET comments = 0"),
		"following count " + s.reader.ID:                 inSQL("follow", "UPDATE follow_counts SET following = 9 WHERE id = ?", reader),
		"follower count " + s.author.ID:                  inSQL("follow", "UPDATE follow_counts SET followers = 9 WHERE id = ?", author),
		"follow " + s.author.ID + " by " + s.reader.ID:   inSQL("follow", "UPDATE followers SET since = 0, version = 99 WHERE user_id = ?", author),
		"hot tally " + s.article:                         inSQL("hot", "UPDATE tallies SET likes = 9, likes_version = 99, views = 9, deleted = 1"),
		"merged author " + s.star.ID:                     inSQL("timeline", "DELETE FROM merged_authors"),
		"cached profile " + s.author.ID:                  forged("account", author.String(), "profile", text),
		"cached board " + s.board:                        forged("read", ":board:", "settings", text),
		"cached article count " + s.board:                forged("read", ":board:", "articles", count),
		"cached slug general":                            forged("read", ":slug:", "board", `"00000000001"`),
		"cached page of boards first":                    forged("read", ":directory:", "boards", `[]`),
		"cached article " + s.article:                    forged("read", articleKey, "summary", text),
		"cached body " + s.article:                       forged("read", ":markdown:{"+ref.ID.String(), "body", text),
		"cached like count " + s.article:                 forged("read", articleKey, "likes", count),
		"cached comment count " + s.article:              forged("read", articleKey, "comments", count),
		"cached merged authors " + s.reader.ID:           forged("timeline", ":reader:{"+reader.String(), "merged", `[]`),
		"cached hot rank " + ref.ID.String():             forged("hot", ":rank:.*"+ref.ID.String(), "rank", `{"Revision":99}`),
		"cached board list " + s.board:                   inRedis("read", ":articles:.*}$", "ZREMRANGEBYLEX", "[e", "+"),
		"cached hot list " + today:                       inRedis("hot", ":top:.*}$", "ZREMRANGEBYLEX", "[e", "+"),
		"cached home timeline " + s.reader.ID:            inRedis("timeline", ":home:.*}$", "ZREMRANGEBYLEX", "[e", "+"),
		"cached author's list " + s.author.ID:            inRedis("timeline", ":posts:.*}$", "ZREMRANGEBYLEX", "[e", "+"),
		"view count " + s.article:                        inRedis("view", ref.ID.String()+":count$", "SET", 0),
		"unfollow " + s.fan.ID + " by " + s.author.ID: func() {
			s.Insert("follow", "followers (id, user_id, follower_id, since, version)", [][]any{{1, graph.ParseUserID(s.fan.ID), author, 1, 99}})
		},
	}
	if s.Rows("timeline", "posts") > 0 { // Otherwise they are in Cassandra.
		damage["author's list entry "+s.article] = inSQL("timeline", "DELETE FROM posts")
		damage["home timeline "+s.reader.ID] = inSQL("timeline", "DELETE FROM deliveries")
	}
	maps.Copy(damage, ofModeration)
	for _, difference := range slices.Sorted(maps.Keys(damage)) {
		damage[difference]()
		s.rebuilds(difference)
		require.JSONEq(t, right, s.answers(), difference)
		require.JSONEq(t, rightQueue, queue(), difference)
	}
	assert.Empty(t, s.runChecks(true))
}

// loseEvents keeps every event from every consumer, for good, until restore is called.
func (s *derivedSite) loseEvents(broker *teststores.Broker) (restore func()) {
	for _, topic := range []string{event.ArticleChanged.Name, event.LikesChanged.Name, event.ThreadChanged.Name} {
		s.Answer("read/internal/apply_"+topic, "{}")
	}
	broker.Stop()
	st.Eventually(s.t, func(t *assert.CollectT) { assert.False(t, s.Bus.Up()) })
	return func() {
		for _, subgraph := range []string{"article", "comment", "like", "follow"} {
			s.Exec(subgraph, "DELETE FROM outbox")
		}
		broker.Start()
		s.Settle()
	}
}

func TestRebuildMakesGoodLostEvents(t *testing.T) {
	t.Parallel()
	broker := teststores.StartBroker(t)
	s := startWithDerivedData(t, "--nats", broker.URL)
	// Closing a thread tells hot of the delete, so only an article without comments is sure to need its repair.
	late, unanswered := s.SignUp("late"), s.author.Post(s.board, "unanswered")
	s.fan.Ask(st.Like, st.Vars{"id": unanswered})
	s.Settle()

	restore := s.loseEvents(broker)
	second := s.author.Post(s.board, "second")
	s.fan.Ask(st.Like, st.Vars{"id": second})
	s.fan.Comment(second, "", "hello")
	s.fan.Ask(st.Unlike, st.Vars{"id": s.article})
	s.fan.Ask(st.Unfollow, st.Vars{"id": s.star.ID})
	late.Post(s.board, "late")
	s.reader.Ask(st.Follow, st.Vars{"id": late.ID})
	s.author.Ask(st.DeleteArticle, st.Vars{"id": s.doomed})
	s.author.Ask(st.DeleteArticle, st.Vars{"id": unanswered})
	restore()

	s.rebuilds(
		"follow "+late.ID+" by "+s.reader.ID, "unfollow "+s.star.ID+" by "+s.fan.ID,
		"likes of deleted article "+s.doomed, "comments of deleted article "+s.doomed,
		"hot tally "+second, "hot tally "+unanswered, "author's list entry "+second, "cached board list "+s.board,
	)
	seen := gjson.Parse(s.answers())
	assert.Equal(t, `["late","second","famous","first"]`, seen.Get("homeTimeline.nodes.#.body").Raw)
	assert.Equal(t, `["late","second","moved","famous","first"]`, seen.Get("board.articles.nodes.#.body").Raw)
	assert.Equal(t, `[0,1,0,0,1]`, seen.Get("board.articles.nodes.#.likeCount").Raw)
	assert.Equal(t, `["second","first"]`, seen.Get("user.articles.nodes.#.body").Raw)
	assert.Equal(t, `[12,5]`, seen.Get("hotArticles.nodes.#.score").Raw)
	assert.Equal(t, `["reader"]`, s.reader.Ask(`{ user(handle: "star") { followers { nodes { handle } } } }`, nil).Get("user.followers.nodes.#.handle").Raw)
	for subgraph, table := range map[string]string{"like": "likes", "comment": "comments"} {
		assert.Zero(t, s.Rows(subgraph, table+" WHERE article_id = ?", graph.ParseArticleID(s.doomed).ID))
	}
}

func TestRebuildFillsTimelinesAndTalliesOfManyPages(t *testing.T) {
	t.Parallel()
	s := startWithDerivedData(t)
	seeded := s.SeedArticles(s.board, s.author, 2*verify.PageSize+100)
	assert.NotEmpty(t, s.runChecks(true))
	assert.Empty(t, s.runChecks(false))

	home := func(user *st.Client) []string {
		const query = `query($after: String) { homeTimeline(first: 100, after: $after) { nodes { id } pageInfo { hasNextPage endCursor } } }`
		return batch.Map(slices.Concat(user.Pages(query, nil, "homeTimeline")...), func(node gjson.Result) string { return node.Get("id").Str })
	}
	assert.Equal(t, seeded, home(s.author)[2:])
	assert.Equal(t, seeded[:198], home(s.reader)[3:], "a follow brings 200 earlier articles")
}

func TestChangesInFlightAreNotDifferences(t *testing.T) {
	t.Parallel()
	s := startWithDerivedData(t)
	busy, rest := context.WithCancel(t.Context())
	var writers sync.WaitGroup
	for _, user := range []*st.Client{s.reader, s.fan, s.star} {
		writers.Go(func() {
			for round := 0; busy.Err() == nil; round++ {
				own := user.Post(s.board, fmt.Sprint(round))
				user.Ask([]string{st.Unlike, st.Like}[round%2], st.Vars{"id": s.article})
				user.Ask([]string{st.Unfollow, st.Follow}[round%2], st.Vars{"id": s.author.ID})
				user.Comment(s.article, "", "busy")
				s.author.Ask(st.Like, st.Vars{"id": own})
				s.reader.Send(derivedData, nil) // An article may be deleted in the middle of it.
				if round%2 == 0 {
					user.Ask(st.DeleteArticle, st.Vars{"id": own})
				}
			}
		})
	}
	for range 3 {
		assert.Empty(t, s.runChecks(false))
	}
	s.Exec("comment", "UPDATE threads SET comments = comments + 100 WHERE id = ?", graph.ParseArticleID(s.article).ID)
	assert.Contains(t, s.runChecks(true), "comment count "+s.article, "a count that is wrong is found though it moves")
	rest()
	writers.Wait()
	s.Settle()
	assert.Empty(t, s.runChecks(false))
}
