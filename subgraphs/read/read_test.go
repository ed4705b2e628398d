package read_test

import (
	"cmp"
	"slices"
	"sync"
	"testing"

	"madang/contract/call"
	"madang/contract/event"
	"madang/graph"
	"madang/internal/apitest"
	"madang/internal/batch"
	"madang/internal/events/stream"
	"madang/internal/ids"
	"madang/internal/rpc"
	"madang/subgraphs/internal/hosttest"
	"madang/subgraphs/read/api"
)

type vars = apitest.Vars

// site is the subgraph, with the test as the owners of what it projects. Each of the owners' writes
// changes their answers at once, and returns its event for the test to deliver or to lose.
type site struct {
	*hosttest.Host
	general ids.ID
	// These are some of the subgraph's calls to the owners.
	articleLoads, likeLoads, commentLoads *hosttest.Peer[[]event.ArticleRef]
	listLoads                             *hosttest.Peer[call.ArticleRange]

	mu     sync.Mutex
	boards []event.Board
	// articles are all on the general board, newest first.
	articles        []event.Article
	likes, comments map[event.ArticleRef]event.Count
}

func start(t *testing.T) *site {
	h := hosttest.New(t)
	s := &site{Host: h, likes: map[event.ArticleRef]event.Count{}, comments: map[event.ArticleRef]event.Count{}}
	s.general = h.NewID()
	s.saveBoard(event.Board{ID: s.general, Version: 1, Slug: "general", Name: "General"})

	answer(s, call.LoadBoards, func(wanted []ids.ID) []*event.Board {
		return batch.Align(wanted, s.boards, func(b event.Board) (ids.ID, event.Board) { return b.ID, b })
	})
	answer(s, call.ResolveSlugs, func(wanted []string) []*ids.ID {
		return batch.Align(wanted, s.boards, func(b event.Board) (string, ids.ID) { return b.Slug, b.ID })
	})
	answer(s, call.ListBoards, s.listBoards)
	s.listLoads = answer(s, call.ListArticles, s.listArticles)
	s.articleLoads = answer(s, call.LoadArticles, func(wanted []event.ArticleRef) []*event.Article {
		return batch.Align(wanted, s.articles, func(a event.Article) (event.ArticleRef, event.Article) { return a.ArticleRef, a })
	})
	answer(s, call.LoadArticleStates, func(wanted []event.ArticleRef) []*call.ArticleState {
		return batch.Align(wanted, s.articles, func(a event.Article) (event.ArticleRef, call.ArticleState) {
			return a.ArticleRef, *call.StateOf(&a, &event.Board{})
		})
	})
	s.likeLoads = answer(s, call.CountLikes, countsIn(s.likes))
	s.commentLoads = answer(s, call.CountComments, countsIn(s.comments))
	answer(s, call.CountViews, func(wanted []event.ArticleRef) []int { return make([]int, len(wanted)) })
	h.Start(api.Subgraph())
	return s
}

// answer is hosttest.Answer under the owners' lock.
func answer[Request, Response any](s *site, question rpc.Call[Request, Response], respond func(Request) Response) *hosttest.Peer[Request] {
	return hosttest.Answer(s.Host, question, func(request Request) Response {
		s.mu.Lock()
		defer s.mu.Unlock()
		return respond(request)
	})
}

func (s *site) listBoards(wanted call.BoardRange) (listed []call.BoardEntry) {
	for _, board := range s.boards {
		if board.Slug > wanted.After && len(listed) < wanted.Limit {
			listed = append(listed, call.BoardEntry{ID: board.ID, Slug: board.Slug})
		}
	}
	return listed
}

func (s *site) listArticles(wanted call.ArticleRange) (listed []event.ArticleRef) {
	for _, article := range s.articles {
		if article.State().IsListed() && article.ID < cmp.Or(wanted.Before, ids.Max) {
			listed = append(listed, article.ArticleRef)
		}
	}
	return listed[min(wanted.Offset, len(listed)):min(wanted.Offset+wanted.Limit, len(listed))]
}

func countsIn(counts map[event.ArticleRef]event.Count) func([]event.ArticleRef) []*event.Count {
	return func(wanted []event.ArticleRef) []*event.Count {
		return batch.Map(wanted, func(article event.ArticleRef) *event.Count { return new(counts[article]) })
	}
}

func (s *site) saveBoard(board event.Board) stream.Event {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.boards = append(slices.DeleteFunc(s.boards, func(b event.Board) bool { return b.ID == board.ID }), board)
	slices.SortFunc(s.boards, func(a, b event.Board) int { return cmp.Compare(a.Slug, b.Slug) })
	return event.BoardChanged.Event(0, event.BoardChange{Board: board})
}

// create makes n articles, and returns their IDs newest first.
func (s *site) create(n int) (articles []string, events []stream.Event) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for range n {
		article := event.Article{ArticleRef: event.ArticleRef{ID: s.NewID(), Board: s.general}, Version: 1, Excerpt: "hello"}
		s.articles = slices.Insert(s.articles, 0, article)
		articles = slices.Insert(articles, 0, graph.ArticleID(article.ArticleRef))
		events = append(events, event.ArticleChanged.Event(s.general, event.ArticleChange{Article: article, Body: "hello"}))
	}
	return articles, events
}

// post is create with the events delivered.
func (s *site) post(n int) []string {
	articles, events := s.create(n)
	s.Deliver(events...)
	return articles
}

func (s *site) change(id string, change func(*event.Article)) stream.Event {
	s.mu.Lock()
	defer s.mu.Unlock()
	article := &s.articles[slices.IndexFunc(s.articles, func(a event.Article) bool { return a.ArticleRef == graph.ParseArticleID(id) })]
	before := event.Place{Board: article.CurrentBoard(), State: article.State()}
	change(article)
	told := event.ArticleChange{Article: *article}
	if article.Changes > 0 {
		told.Before, told.BoardCount = &before, &event.Count{Version: article.Changes}
	}
	return event.ArticleChanged.Event(s.general, told)
}

func (s *site) delete(id string) stream.Event {
	return s.change(id, func(a *event.Article) { a.Version, a.Deleted, a.Excerpt = a.Version+1, true, "" })
}

func (s *site) like(id string) stream.Event {
	article := graph.ParseArticleID(id)
	return event.LikesChanged.Event(article.ID, event.LikeChange{Article: article, Likes: s.raise(s.likes, article)})
}

func (s *site) comment(id string) stream.Event {
	article := graph.ParseArticleID(id)
	return event.ThreadChanged.Event(article.ID, event.ThreadChange{Article: article, Comments: s.raise(s.comments, article)})
}

func (s *site) raise(counts map[event.ArticleRef]event.Count, article event.ArticleRef) event.Count {
	s.mu.Lock()
	defer s.mu.Unlock()
	counts[article] = event.Count{Value: counts[article].Value + 1, Version: counts[article].Version + 1}
	return counts[article]
}
