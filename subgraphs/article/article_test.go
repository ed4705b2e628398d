package article_test

import (
	"sync"
	"testing"

	"madang/contract/call"
	"madang/contract/event"
	"madang/contract/viewer"
	"madang/graph"
	"madang/internal/apitest"
	"madang/internal/batch"
	"madang/internal/ids"
	"madang/subgraphs/article/api"
	"madang/subgraphs/internal/hosttest"
)

type vars = apitest.Vars

const (
	createBoard   = `mutation($input: CreateBoardInput!) { createBoard(input: $input) { board { id slug name description maxCommentDepth } } }`
	updateBoard   = `mutation($input: UpdateBoardInput!) { updateBoard(input: $input) { board { name description maxCommentDepth } } }`
	createArticle = `mutation($input: CreateArticleInput!) { createArticle(input: $input) { article { id } } }`
	updateArticle = `mutation($input: UpdateArticleInput!) { updateArticle(input: $input) { article { title body excerpt version attachments { url alt } editedAt } } }`
	deleteArticle = `mutation($id: ID!) { deleteArticle(id: $id) { deletedId } }`
)

// forum is the subgraph, with the board that its first start makes.
type forum struct {
	*hosttest.Host
	admin   *hosttest.User
	general string
	// newest holds each article's newest comment, and comments is the call that asks for it.
	newest   *sync.Map
	comments *hosttest.Peer[[]event.ArticleRef]
}

func start(t *testing.T) forum { return startOn(hosttest.New(t)) }

func startOn(h *hosttest.Host) forum {
	newest := &sync.Map{}
	comments := hosttest.Answer(h, call.NewestComments, func(refs []event.ArticleRef) []ids.ID {
		return batch.Map(refs, func(ref event.ArticleRef) ids.ID {
			comment, _ := newest.LoadOrStore(ref, ids.ID(0))
			return comment.(ids.ID)
		})
	})
	h.Start(api.Subgraph(), event.BoardChanged.Name, event.ArticleChanged.Name, event.BoardListChanged.Name, event.StaffActed.Name)
	general := hosttest.Call(h, call.ResolveSlugs, []string{"general"})[0]
	return forum{Host: h, admin: h.WithRole(viewer.Admin), general: graph.BoardID(*general), newest: newest, comments: comments}
}

func (f forum) newBoard(slug string) string {
	return f.admin.Ask(createBoard, vars{"input": vars{"slug": slug, "name": slug}}).Get("createBoard.board.id").Str
}

func (f forum) post(body string) string {
	return create(f.admin, vars{"boardId": f.general, "body": body})
}

func create(by *hosttest.User, input vars) string {
	return by.Ask(createArticle, vars{"input": input}).Get("createArticle.article.id").Str
}

// load reads an article as the read subgraph does.
func (f forum) load(id string) (summary *event.Article, body string) {
	refs := []event.ArticleRef{graph.ParseArticleID(id)}
	return hosttest.Call(f.Host, call.LoadArticles, refs)[0], hosttest.Call(f.Host, call.LoadBodies, refs)[0].Markdown
}

func (f forum) count(board string) int {
	return hosttest.Call(f.Host, call.CountArticles, []ids.ID{graph.ParseBoardID(board)})[0].Value
}
