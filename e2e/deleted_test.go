package e2e

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"madang/contract/viewer"
	st "madang/e2e/sitetest"
	"madang/graph"
	"madang/internal/teststores"
)

// withUnheardDeletes makes articles that each have a comment, a like and a view, and deletes all but
// the oldest. The broker is down by then, so no consumer has heard of that.
func withUnheardDeletes(t *testing.T, deletes int) (site *st.Site, author *st.Client, kept string, deleted []string) {
	broker := teststores.StartBroker(t)
	site = st.Start(t, "--nats", broker.URL, "--hot-view-weight=0")
	author = site.Admin()
	post := func(comment string) string {
		article := postLiked(author, site.General())
		author.Comment(article, "", comment)
		view(author, article)
		return article
	}
	kept = post("kept")
	for range deletes {
		deleted = append(deleted, post("secret"))
	}
	site.Settle()
	require.Len(t, hotList(site, st.Vars{"first": 100}), 1+deletes)

	broker.Stop()
	for _, article := range deleted {
		author.Ask(st.DeleteArticle, st.Vars{"id": article})
	}
	require.Equal(t, 1+deletes, site.Rows("comment", "comments"))
	return site, author, kept, deleted
}

func TestNoListNamesAnArticleOnceItsDeleteHasReturned(t *testing.T) {
	t.Parallel()
	site, author, kept, _ := withUnheardDeletes(t, 12)
	const lists = `{
		hotArticles(first: 1) { nodes { article { ...attached } } }
		homeTimeline { nodes { ...attached } }
		viewer { articles { nodes { ...attached } } } }
		fragment attached on Article { id viewCount viewerHasLiked comments { nodes { body } } }`
	want := `[{"id":"` + kept + `","viewCount":1,"viewerHasLiked":true,"comments":{"nodes":[{"body":"kept"}]}}]`
	check := func(when string) {
		answer := author.Ask(lists, nil)
		for _, list := range []string{"hotArticles.nodes.#.article", "homeTimeline.nodes", "viewer.articles.nodes"} {
			assert.JSONEq(t, want, answer.Get(list).Raw, "%s, %s", list, when)
		}
	}

	check("at once")
	site.TakeDown("read")
	check("while read is down")
	site.TakeDown("article")
	assert.Equal(t, "UNAVAILABLE", author.Refusal(hotArticles, nil), "nobody can tell which articles are deleted")
}

func TestEntitiesOfADeletedArticleAreNull(t *testing.T) {
	t.Parallel()
	site, author, kept, deleted := withUnheardDeletes(t, 1)
	by := viewer.Viewer{User: graph.ParseUserID(author.ID), Role: viewer.Admin}
	keys := st.Vars{"keys": []st.Vars{{"__typename": "Article", "id": deleted[0]}, {"__typename": "Article", "id": kept}}}

	for _, c := range []struct{ subgraph, fields, want string }{
		{"read", "likeCount commentCount", `{"likeCount":1,"commentCount":1}`},
		{"comment", "comments { nodes { body } }", `{"comments":{"nodes":[{"body":"kept"}]}}`},
		{"comment", "commentPage { nodes { body } }", `{"commentPage":{"nodes":[{"body":"kept"}]}}`},
	} {
		var data json.RawMessage
		query := `query($keys: [_Any!]!) { _entities(representations: $keys) { ... on Article { ` + c.fields + ` } } }`
		require.NoError(t, site.Ask(t.Context(), c.subgraph, by, query, keys, &data))
		assert.JSONEq(t, `{"_entities":[null,`+c.want+`]}`, string(data), c.fields)
	}
}

func TestCommentsAreUnavailableAndNotEmptyWhileTheirArticleIsInDoubt(t *testing.T) {
	t.Parallel()
	d := startDiscussion(t)
	d.reply("", "hello")
	d.Refuse("read/internal/cached_article_states")
	d.Refuse("article/internal/load_article_states")

	answer := d.Guest().Send(`query($id: ID!) { article(id: $id) { excerpt comments { nodes { body } } } }`, st.Vars{"id": d.article})

	assert.JSONEq(t, `{"excerpt":"hello","comments":null}`, answer.Get("data.article").Raw)
	assert.Equal(t, []string{"UNAVAILABLE"}, st.Strings(answer.Get("errors.#.extensions.code")))
}
