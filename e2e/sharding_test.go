package e2e

import (
	"bufio"
	"fmt"
	"net/http"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	st "madang/e2e/sitetest"
	"madang/internal/teststores"
)

func startOnCluster(t *testing.T) *st.Site {
	if os.Getenv("MADANG_TEST_VITESS_LOTS") == "" {
		t.Skip("needs the cluster")
	}
	t.Parallel()
	return st.Start(t)
}

func TestDataSpreadsOverTheCluster(t *testing.T) {
	site := startOnCluster(t)
	admin := site.Admin()
	var article string
	for i, user := range site.Crowd(24) { // All on one shard would be one chance in eight million.
		user.Ask(st.Follow, st.Vars{"id": admin.ID})
		admin.Ask(st.Follow, st.Vars{"id": user.ID})
		article = user.Post(admin.NewBoard(fmt.Sprint("board-", i)), "hello")
		user.Comment(article, "", "hi")
		user.Ask(st.Like, st.Vars{"id": article})
		user.Ask(st.View, st.Vars{"id": article})
	}
	site.SaveViews(article, 1)

	for subgraph, tables := range map[string]string{
		"article": "articles board_counts", "comment": "comments threads", "like": "likes like_counts", "view": "view_counts",
		"hot": "tallies", "follow": "followers followings follow_counts", "timeline": "posts deliveries",
	} {
		for table := range strings.FieldsSeq(tables) {
			assert.Positive(t, site.Rows(subgraph+":-80", table), table)
			assert.Positive(t, site.Rows(subgraph+":80-", table), table)
		}
	}
	assert.Equal(t, 25, site.Rows("article:-80", "boards"), "boards share a shard, which keeps their slugs unique")

	assert.IsType(t, &redis.ClusterClient{}, site.Redis)
	assert.Len(t, teststores.Keys(t, site.Redis, site.Stores.Namespace+":*"), 3, "Redis nodes that hold keys")

	conn, err := nats.Connect(site.Stores.NATS)
	require.NoError(t, err)
	defer conn.Close()
	js, err := jetstream.New(conn)
	require.NoError(t, err)
	stream, err := js.Stream(t.Context(), site.Stores.Namespace+"_article_changed")
	require.NoError(t, err)
	assert.Len(t, stream.CachedInfo().Cluster.Replicas, 2, "nodes beside the leader")
}

// scatters matches what asks several shards by design. docs/deploying.md lists the same.
var scatters = regexp.MustCompile("(?i)" + strings.Join([]string{
	// Pings, the relay's poll, and the delete that clears the published rows of several writes.
	`from (instances|outbox)`,
	// Sweeps.
	`^select receipts.id from`, `^select count`, `where \w+\.due_at <=`,
	// What refers to a post that has changed.
	`where usages.place `, `where notifications.article_id =`,
	// A follow, and a notification, read the rows of both users.
	`where follow_counts.id in `, `where blocks.user_id = .* or blocks.user_id =`,
}, "|"))

func TestWriteOrLookupByIDTouchesOneShard(t *testing.T) {
	site := startOnCluster(t)
	admin, user, general := site.Admin(), site.SignUp("user"), site.General()
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, os.Getenv("MADANG_TEST_VITESS_WEB")+"/debug/vtgate/querylog", nil)
	require.NoError(t, err)
	log, err := http.DefaultClient.Do(request)
	require.NoError(t, err)
	defer log.Body.Close()

	for _, act := range []func(){
		func() { user.Ask(st.Follow, st.Vars{"id": admin.ID}) },
		func() {
			article := admin.Post(general, "hello")
			id := st.Vars{"id": article}
			admin.Ask(st.UpdateArticle, st.Vars{"input": st.Vars{"id": article, "expectedVersion": 1, "body": "edited"}})
			comment := user.Comment(article, user.Comment(article, "", "first"), "reply")
			user.Ask(st.Like, id)
			user.Ask(st.View, id)
			site.SaveViews(article, 1)
			site.WipeRedis()
			user.Ask(`query($id: ID!, $comment: ID!) {
				article(id: $id) { body likeCount commentCount viewCount viewerHasLiked board { articleCount } comments { nodes { body } } }
				comment(id: $comment) { body }
			}`, st.Vars{"id": article, "comment": comment})
			user.Ask(st.DeleteComment, st.Vars{"id": comment})
			user.Ask(st.Unlike, id)
			admin.Ask(st.DeleteArticle, id)
		},
		func() { user.Ask(st.Unfollow, st.Vars{"id": admin.ID}) },
	} {
		act()
		site.Settle()
	}
	site.Rows("like", "likes AS the_end")

	keyspaces := map[string]bool{}
	for lines := bufio.NewScanner(log.Body); lines.Scan(); {
		entry := gjson.Parse(lines.Text())
		keyspace, isOurs := strings.CutPrefix(entry.Get("ActiveKeyspace").Str, site.Stores.Lot+"_")
		statement := strings.ReplaceAll(entry.Get("SQL").Str, "`", "")
		if isOurs && strings.Contains(statement, "the_end") {
			break
		}
		if isOurs && !scatters.MatchString(statement) {
			keyspaces[keyspace] = true
			assert.LessOrEqual(t, entry.Get("ShardQueries").Int(), int64(1), statement)
		}
	}
	for keyspace := range strings.FieldsSeq("account article comment follow hot like moderation notification timeline view") {
		assert.Contains(t, keyspaces, keyspace, "the log covers every keyspace that these writes reach")
	}
}
