package timeline_test

import (
	"cmp"
	"maps"
	"slices"
	"sync"
	"testing"
	"time"

	"madang/contract/call"
	"madang/contract/event"
	"madang/graph"
	"madang/internal/apitest"
	"madang/internal/batch"
	"madang/internal/events/stream"
	"madang/internal/ids"
	"madang/subgraphs/internal/hosttest"
	"madang/subgraphs/timeline"
	"madang/subgraphs/timeline/api"
)

type (
	vars = apitest.Vars
	user = *hosttest.User
)

const homePage = `query($first: Int!, $after: String) { list: homeTimeline(first: $first, after: $after) {
	nodes { id } pageInfo { hasNextPage endCursor } } }`

// network is the subgraph, with the test as the owners of articles and follows.
type network struct {
	*hosttest.Host
	settings      timeline.Settings
	articles      *hosttest.Articles
	followerLists *hosttest.Peer[call.FollowerRange]
	followedLists *hosttest.Peer[call.FollowedQuery]

	mu sync.Mutex
	// followers holds, for each user, all who have ever followed them, and whether they do now.
	followers map[ids.ID]map[ids.ID]bool
}

// start takes the site's defaults for the settings that are zero.
func start(h *hosttest.Host, settings timeline.Settings) *network {
	settings.FanOutThreshold, settings.Window = cmp.Or(settings.FanOutThreshold, 10_000), cmp.Or(settings.Window, 800)
	settings.Retention = cmp.Or(settings.Retention, 365*24*time.Hour)
	n := &network{Host: h, settings: settings, articles: h.AnswerArticles(), followers: map[ids.ID]map[ids.ID]bool{}}
	n.followerLists = hosttest.Answer(h, call.ListFollowers, n.listFollowers)
	hosttest.Answer(h, call.CountFollowers, func(users []ids.ID) []int {
		return batch.Map(users, func(user ids.ID) int { return n.listFollowers(call.FollowerRange{User: user, Limit: 1}).Total })
	})
	n.followedLists = hosttest.Answer(h, call.ListFollowed, n.listFollowed)
	h.Start(api.Subgraph(settings))
	return n
}

// onBothStores runs a test with timelines in SQL, and in Cassandra if there is a server.
func onBothStores(t *testing.T, settings timeline.Settings, test func(*testing.T, *network)) {
	t.Parallel()
	t.Run("SQL", func(t *testing.T) {
		t.Parallel()
		test(t, start(hosttest.New(t), settings))
	})
	t.Run("Cassandra", func(t *testing.T) {
		t.Parallel()
		h, settings := hosttest.New(t), settings
		if h.Stores.Cassandra == "" {
			t.Skip("MADANG_TEST_CASSANDRA is not set")
		}
		settings.Cassandra.Hosts, settings.Keyspace = []string{h.Stores.Cassandra}, h.Stores.Namespace+"_timeline"
		test(t, start(h, settings))
	})
}

func (n *network) listFollowers(wanted call.FollowerRange) (list call.FollowerList) {
	n.mu.Lock()
	defer n.mu.Unlock()
	followers, taken := n.followers[wanted.User], 0
	for _, id := range slices.Sorted(maps.Keys(followers)) {
		if followers[id] {
			list.Total++
		}
		if id <= wanted.After || taken == wanted.Limit {
			continue
		}
		if followers[id] {
			list.IDs = append(list.IDs, id)
		}
		taken++
		if taken == wanted.Limit {
			list.Next = id
		}
	}
	return list
}

func (n *network) listFollowed(wanted call.FollowedQuery) (followed []ids.ID) {
	n.mu.Lock()
	defer n.mu.Unlock()
	for id, followers := range n.followers {
		if followers[wanted.Follower] && (len(wanted.Among) == 0 || slices.Contains(wanted.Among, id)) {
			followed = append(followed, id)
		}
	}
	return followed
}

// setFollow changes the owner's answers, and sends no event.
func (n *network) setFollow(follower, followed ids.ID, follows bool) {
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.followers[followed] == nil {
		n.followers[followed] = map[ids.ID]bool{}
	}
	n.followers[followed][follower] = follows
}

// change is setFollow, and returns the event.
func (n *network) change(by, whom user, follows bool) stream.Event {
	n.setFollow(by.User, whom.User, follows)
	follow := event.Follow{Follower: by.User, Followed: whom.User}
	if follows {
		follow.Since = n.NewID()
	}
	total := n.listFollowers(call.FollowerRange{User: whom.User}).Total
	return event.FollowersChanged.Event(whom.User, event.FollowerChange{Follow: follow, Followers: total})
}

func (n *network) follow(by, whom user) { n.Deliver(n.change(by, whom, true)) }

// unfollow returns the event undelivered, as an unfollow must hold before that comes.
func (n *network) unfollow(by, whom user) stream.Event { return n.change(by, whom, false) }

// create has each author post, rounds times over, and returns the articles newest first.
func (n *network) create(rounds int, authors ...user) (articles []string, events []stream.Event) {
	for i := range rounds * len(authors) {
		article := event.Article{ArticleRef: n.articles.Add(), Version: 1, Author: authors[i%len(authors)].User}
		articles = append(articles, graph.ArticleID(article.ArticleRef))
		events = append(events, event.ArticleChanged.Event(article.Board, event.ArticleChange{Article: article}))
	}
	slices.Reverse(articles)
	return articles, events
}

// post is create with the events handled.
func (n *network) post(rounds int, authors ...user) []string {
	articles := n.postWithoutWaiting(rounds, authors...)
	n.Settle()
	return articles
}

func (n *network) postWithoutWaiting(rounds int, authors ...user) []string {
	articles, events := n.create(rounds, authors...)
	n.Enqueue(events...)
	return articles
}

func (n *network) delete(article string) stream.Event {
	return n.articles.Delete(graph.ParseArticleID(article))
}

func homePages(reader user, size int) [][]string {
	return apitest.PageFields(reader.Pages(homePage, vars{"first": size}, "list"), "id")
}

func home(reader user) []string { return slices.Concat(homePages(reader, 100)...) }

// authorPages reads a user's own articles as a guest, four at a time.
func (n *network) authorPages(author user) [][]string {
	query := hosttest.EntityQuery("User", "articles(first: 4, after: $after) { nodes { id } pageInfo { hasNextPage endCursor } }", author.ID)
	return apitest.PageFields(n.Guest().Pages(query, nil, "_entities.0.articles"), "id")
}

func inPages(articles []string, size int) [][]string {
	return slices.Collect(slices.Chunk(articles, size))
}
