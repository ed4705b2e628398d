package comment_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/tidwall/gjson"

	"madang/contract/call"
	"madang/contract/event"
	"madang/graph"
	"madang/internal/apitest"
	"madang/internal/batch"
	"madang/subgraphs/comment/api"
	"madang/subgraphs/internal/hosttest"
)

type vars = apitest.Vars

const (
	createComment = `mutation($input: CreateCommentInput!) { createComment(input: $input) { comment { id } } }`
	updateComment = `mutation($input: UpdateCommentInput!) { updateComment(input: $input) { comment { body version editedAt } } }`
	deleteComment = `mutation($id: ID!) { deleteComment(id: $id) { deletedId } }`
	commentState  = `query($id: ID!) { comment(id: $id) { parentId depth deleted body bodyHtml author { id } } }`
)

// discussion is the subgraph, with one article and a member who comments on it.
type discussion struct {
	*hosttest.Host
	articles *hosttest.Articles
	author   *hosttest.User
	ref      event.ArticleRef
	article  string
}

func start(t *testing.T) discussion { return startOn(hosttest.New(t)) }

func startOn(h *hosttest.Host) discussion {
	articles := h.AnswerArticles()
	h.Start(api.Subgraph(), event.ThreadChanged.Name, event.StaffActed.Name)
	return discussion{Host: h, articles: articles, author: h.Member()}.onNewArticle()
}

func (d discussion) onNewArticle() discussion {
	d.ref = d.articles.Add()
	d.article = graph.ArticleID(d.ref)
	return d
}

// draft is the variables of createComment. parent is empty at the top level.
func (d discussion) draft(parent, body string) vars {
	return vars{"input": vars{"articleId": d.article, "parentId": graph.Optional(parent), "body": body}}
}

func (d discussion) reply(parent, body string) string {
	return d.author.Ask(createComment, d.draft(parent, body)).Get("createComment.comment.id").Str
}

func edit(comment string, version int, body string) vars {
	return vars{"input": vars{"id": comment, "expectedVersion": version, "body": body}}
}

func (d discussion) delete(comment string) { d.author.Ask(deleteComment, vars{"id": comment}) }

func (d discussion) state(comment string) gjson.Result {
	return d.Guest().Ask(commentState, vars{"id": comment}).Get("comment")
}

func (d discussion) count() event.Count {
	return *hosttest.Call(d.Host, call.CountComments, []event.ArticleRef{d.ref})[0]
}

// assertThread checks the bodies in order, where "" is a placeholder, and the count, both as it is
// stored and as it was last published.
func (d discussion) assertThread(t *testing.T, wantCount int, wantBodies ...string) {
	t.Helper()
	thread := d.Guest().Entity("Article", d.article, "comments(first: 100) { nodes { body } }")
	assert.Equal(t, append([]string{}, wantBodies...), apitest.Strings(thread.Get("comments.nodes.#.body")))
	count := d.count()
	assert.Equal(t, wantCount, count.Value)
	published := batch.Map(hosttest.Published(d.Host, event.ThreadChanged), func(c event.ThreadChange) event.Count { return c.Comments })
	assert.Contains(t, published, count)
}
