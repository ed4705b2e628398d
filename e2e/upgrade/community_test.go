package upgrade

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	st "madang/e2e/sitetest"
	"madang/internal/batch"
)

// community is what users did on the released site, in three stages. The events of the first are handled
// there, and the tests leave those of the other two for this version.
type community struct {
	admin, ann, bob *st.Client
	// ids has the boards, articles and comments by their slug or body.
	ids map[string]string
}

func (c *community) post(author *st.Client, board, body string) {
	c.ids[body] = author.Post(c.ids[board], body)
}

func (c *community) comment(author *st.Client, article, parent, body string) {
	c.ids[body] = author.Comment(c.ids[article], c.ids[parent], body)
}

func (c *community) about(name string) st.Vars { return st.Vars{"id": c.ids[name]} }

// found waits until its events are handled, so only a backfill can put these posts into a new list.
func found(t *testing.T, front *st.Front) *community {
	admin := front.Admin()
	c := &community{admin: admin, ann: front.SignUp("ann"), bob: front.SignUp("bob")}
	c.ids = map[string]string{"general": front.General(), "news": admin.NewBoard("news"), "help": admin.NewBoard("help")}
	c.ann.Ask(st.Follow, st.Vars{"id": c.bob.ID})
	c.post(c.ann, "general", "first")
	c.post(c.bob, "news", "second")
	c.post(c.bob, "general", "third")
	c.post(c.bob, "help", "doomed")
	c.comment(c.bob, "first", "", "question")
	c.comment(c.ann, "first", "question", "answer")
	c.comment(c.bob, "first", "question", "afterthought")
	c.comment(c.bob, "doomed", "", "goes with it")
	c.comment(c.bob, "third", "", "regretted")
	c.bob.Ask(st.DeleteComment, c.about("regretted"))
	c.ann.Ask(st.Like, c.about("doomed"))
	c.bob.Ask(st.Like, c.about("first"))
	st.Eventually(t, func(t *assert.CollectT) {
		assert.JSONEq(t, `{"homeTimeline": `+bodies("doomed", "third", "second", "first")+`, "hotArticles": {"nodes": [{"score": 9}, {"score": 5}]}}`,
			c.ann.Send(`{ homeTimeline { nodes { body } } hotArticles { nodes { score } } }`, nil).Get("data").Raw)
	})
	return c
}

func (c *community) secondStage() {
	c.post(c.bob, "news", "fourth")
	c.comment(c.ann, "second", "", "remark")
	c.ann.Ask(like, c.about("second"))
}

func (c *community) thirdStage() {
	c.post(c.bob, "help", "fifth")
	c.ann.Ask(`mutation($id: ID!) { updateArticle(input: {id: $id, expectedVersion: 1, body: "first, edited"}) { article { id } } }`, c.about("first"))
	c.bob.Ask(st.DeleteArticle, c.about("doomed"))
	c.comment(c.bob, "second", "remark", "retort")
	c.bob.Ask(`mutation($id: ID!) { followUser(userId: $id) { user { id } } }`, st.Vars{"id": c.ann.ID})
	c.ann.Ask(like, c.about("fourth"))
}

// like asks for nothing that another subgraph would have to answer.
const like = `mutation($id: ID!) { likeArticle(articleId: $id) { article { id } } }`

// moveTo takes the users, with their sessions, to another gateway.
func (c *community) moveTo(front *st.Front) {
	c.admin, c.ann, c.bob = c.admin.At(front), c.ann.At(front), c.bob.At(front)
}

func bodies(list ...string) string {
	nodes := batch.Map(list, func(body string) string { return fmt.Sprintf(`{"body": %q}`, body) })
	return `{"nodes": [` + strings.Join(nodes, ",") + `]}`
}

func (c *community) comesToSee(t *testing.T, query string, vars st.Vars, data string) {
	t.Helper()
	st.Eventually(t, func(t *assert.CollectT) { assert.JSONEq(t, `{"data": `+data+`}`, c.ann.Send(query, vars).Raw) })
}

// checkPast checks all three stages, in what the release could show.
func (c *community) checkPast(t *testing.T) {
	c.comesToSee(t, `query($id: ID!) {
		viewer { handle followerCount }
		homeTimeline { nodes { body likeCount commentCount viewerHasLiked } }
		board(slug: "help") { articleCount articles { nodes { body } } }
		article(id: $id) { id }
	}`, c.about("doomed"), `{
		"viewer": {"handle": "ann", "followerCount": 1},
		"homeTimeline": {"nodes": [
			{"body": "fifth", "likeCount": 0, "commentCount": 0, "viewerHasLiked": false},
			{"body": "fourth", "likeCount": 1, "commentCount": 0, "viewerHasLiked": true},
			{"body": "third", "likeCount": 0, "commentCount": 0, "viewerHasLiked": false},
			{"body": "second", "likeCount": 1, "commentCount": 2, "viewerHasLiked": true},
			{"body": "first, edited", "likeCount": 1, "commentCount": 3, "viewerHasLiked": false}]},
		"board": {"articleCount": 1, "articles": `+bodies("fifth")+`},
		"article": null}`)
}

func (c *community) checkHotList(t *testing.T) {
	c.comesToSee(t, `{ hotArticles { nodes { score article { body } } } }`, nil, `{"hotArticles": {"nodes": [
		{"score": 9, "article": {"body": "first, edited"}}, {"score": 7, "article": {"body": "second"}}, {"score": 3, "article": {"body": "fourth"}}]}}`)
}

// checkNewLists checks all three stages, in what this version has added.
func (c *community) checkNewLists(t *testing.T) {
	c.comesToSee(t, `query($id: ID!) {
		newest: latestArticles { nodes { body } }
		active: latestArticles(order: ACTIVE) { nodes { body } }
		board(slug: "general") { articles(order: ACTIVE) { nodes { body } } }
		user(handle: "bob") { comments { nodes { body } } }
		article(id: $id) { topComments { nodes { body replyCount likeCount replies { nodes { body } } } } }
	}`, c.about("first"), `{
		"newest": `+bodies("fifth", "fourth", "third", "second", "first, edited")+`,
		"active": `+bodies("second", "fifth", "fourth", "first, edited", "third")+`,
		"board": {"articles": `+bodies("first, edited", "third")+`},
		"user": {"comments": `+bodies("retort", "afterthought", "question")+`},
		"article": {"topComments": {"nodes": [{"body": "question", "replyCount": 2, "likeCount": 0, "replies": `+bodies("answer", "afterthought")+`}]}}}`)
}

// checkWritesFlow has a post and its counts cross subgraphs by their events, and then deletes it.
func (c *community) checkWritesFlow(t *testing.T) {
	c.post(c.bob, "news", "passing")
	c.comment(c.ann, "passing", "", "seen")
	c.ann.Ask(like, c.about("passing"))
	c.ann.Ask(st.View, c.about("passing"))
	c.comesToSee(t, `{ homeTimeline(first: 1) { nodes { body likeCount commentCount viewCount } } }`, nil,
		`{"homeTimeline": {"nodes": [{"body": "passing", "likeCount": 1, "commentCount": 1, "viewCount": 1}]}}`)
	c.bob.Ask(st.DeleteArticle, c.about("passing"))
}

// checkPurgeIsUndone hides rows that the release wrote, and brings them back.
func (c *community) checkPurgeIsUndone(t *testing.T) {
	purge := c.admin.Ask(`mutation($id: ID!) { banUser(input: {userId: $id, hidePosts: true}) { action { id } } }`, st.Vars{"id": c.bob.ID})
	c.comesToSee(t, `{ latestArticles { nodes { body likeCount commentCount comments { nodes { body } } } } }`, nil, `{"latestArticles": {"nodes": [
		{"body": "first, edited", "likeCount": 0, "commentCount": 1, "comments": {"nodes": [{"body": null}, {"body": "answer"}]}}]}}`)
	c.admin.Ask(`mutation($id: ID!) { undoModeration(id: $id) { action { id } } }`, st.Vars{"id": purge.Get("banUser.action.id").Str})
	c.checkPast(t)
	c.checkHotList(t)
	c.checkNewLists(t)
}

// runner runs an operator's command.
type runner func(args ...string) (output string, succeeded bool)

// checkSound waits for the site's own backfills and repairs, and checks that they and the events left nothing wrong.
func checkSound(t *testing.T, run runner) {
	st.Eventually(t, func(t *assert.CollectT) {
		output, _ := run("rebuild", "--status")
		assert.Equal(t, "Unfinished: 0\n", output)
	})
	output, _ := run("verify")
	assert.Equal(t, "No differences.\n", output)
	output, _ = run("parked", "list")
	assert.Equal(t, "Parked: 0\n", output)
}
