package search_test

import (
	"maps"
	"sync"
	"testing"

	"github.com/tidwall/gjson"

	"madang/contract/call"
	"madang/contract/event"
	"madang/contract/visibility"
	"madang/graph"
	"madang/internal/apitest"
	"madang/internal/batch"
	"madang/internal/events/stream"
	"madang/internal/ids"
	"madang/subgraphs/internal/hosttest"
	"madang/subgraphs/search"
	"madang/subgraphs/search/api"
)

const searchQuery = `query($q: String!, $board: ID, $author: ID, $kind: PostKind, $order: SearchOrder! = NEWEST, $first: Int! = 30, $after: String) {
	search(query: $q, boardId: $board, authorId: $author, kind: $kind, order: $order, first: $first, after: $after) {
		nodes { post { ... on Article { id } ... on Comment { id } } titleHtml snippetHtml }
		pageInfo { hasNextPage endCursor }
	}
}`

type vars = apitest.Vars

// post is an article or a comment, as its owner has it.
type post struct {
	call.Text
	id string
}

// site stands in for the owners. A change shows in their answers at once, and the index hears of it at catchUp.
type site struct {
	*hosttest.Host
	settings            search.Settings
	general, staffBoard ids.ID
	author              ids.ID
	articleTexts        *hosttest.Peer[[]event.PostRef]
	commentTexts        *hosttest.Peer[[]event.PostRef]
	articlesByAuthor    *hosttest.Peer[call.AuthorRange]

	mu      sync.Mutex
	posts   map[event.PostRef]*post
	boards  map[ids.ID]event.Board
	users   map[ids.ID]bool
	pending []stream.Event
}

func start(t *testing.T, configure ...func(*search.Settings)) *site {
	t.Parallel()
	h := hosttest.New(t)
	s := &site{
		Host: h, general: h.NewID(), staffBoard: h.NewID(), author: h.NewID(), posts: map[event.PostRef]*post{},
		settings: search.Settings{SearchFolder: t.TempDir(), SearchTimeout: apitest.Patience, MaxSearches: 4},
	}
	s.boards = map[ids.ID]event.Board{s.general: {ID: s.general, Slug: "general"}, s.staffBoard: {ID: s.staffBoard, Slug: "staff", Readers: visibility.Staff}}
	s.users = map[ids.ID]bool{s.author: true}
	for _, change := range configure {
		change(&s.settings)
	}
	s.answerCalls()
	h.Start(api.Subgraph(s.settings))
	return s
}

func answer[Request, Response any](s *site, respond func(Request) Response) func(Request) Response {
	return func(request Request) Response {
		s.mu.Lock()
		defer s.mu.Unlock()
		return respond(request)
	}
}

func answerEach[Key, Value any](s *site, respond func(Key) Value) func([]Key) []Value {
	return answer(s, func(keys []Key) []Value { return batch.Map(keys, respond) })
}

func (s *site) answerCalls() {
	h := s.Host
	s.articleTexts, s.commentTexts = hosttest.Answer(h, call.Articles.Texts, answerEach(s, s.text)), hosttest.Answer(h, call.Comments.Texts, answerEach(s, s.text))
	hosttest.Answer(h, call.Comments.Standings, answerEach(s, func(ref event.PostRef) *call.Standing {
		if text := s.text(ref); text != nil {
			return &text.Standing
		}
		return nil
	}))
	hosttest.Answer(h, call.CachedArticleStates, answerEach(s, func(ref event.ArticleRef) *call.ArticleState {
		article := s.posts[ref.Post()].Summary
		return call.StateOf(article, new(s.boards[article.CurrentBoard()]))
	}))
	hosttest.Answer(h, call.ListBoards, func(call.BoardRange) []call.BoardEntry { return []call.BoardEntry{{ID: s.general}, {ID: s.staffBoard}} })
	hosttest.Answer(h, call.LoadBoards, answerEach(s, func(id ids.ID) *event.Board { return new(s.boards[id]) }))
	hosttest.Answer(h, call.UserExists, answer(s, func(id ids.ID) bool { return s.users[id] }))
	byAuthor := answer(s, func(wanted call.AuthorRange) []call.Standing {
		for _, p := range s.posts {
			if p.Author == wanted.Author && !p.State.IsFinal() {
				return []call.Standing{p.Standing}
			}
		}
		return nil
	})
	s.articlesByAuthor = hosttest.Answer(h, call.Articles.ByAuthor, byAuthor)
	hosttest.Answer(h, call.Comments.ByAuthor, byAuthor)
}

func (s *site) text(ref event.PostRef) *call.Text {
	if p := s.posts[ref]; !p.State.IsFinal() {
		return new(p.Text)
	}
	return nil
}

func (s *site) article(title, body string) *post { return s.articleOn(s.general, title, body) }

func (s *site) articleOn(board ids.ID, title, body string) *post {
	ref := event.ArticleRef{ID: s.NewID(), Board: board}
	return s.add(call.Text{
		Standing: call.Standing{Post: ref.Post(), Article: ref}, Body: body, Summary: &event.Article{ArticleRef: ref, Title: title},
	})
}

func (s *site) comment(on *post, body string) *post {
	return s.add(call.Text{Standing: call.Standing{Post: event.CommentRef{ID: s.NewID(), Article: on.Post.ID}.Post(), Article: on.Article}, Body: body})
}

func (s *site) add(text call.Text) *post {
	p := &post{Text: text, id: graph.PostID(text.Post)}
	s.change(p, func(*event.Article) { s.posts[p.Post], p.Author, p.Version = p, s.author, 1 })
	return p
}

// change lets alter write to the post, and to a copy of an article's summary. It queues the event.
func (s *site) change(p *post, alter func(summary *event.Article)) stream.Event {
	s.mu.Lock()
	defer s.mu.Unlock()
	var told stream.Event
	if p.Post.IsComment {
		alter(nil)
		told = event.ThreadChanged.Event(p.Article.ID, event.ThreadChange{Article: p.Article, Comment: p.Post.ID, State: p.State})
	} else {
		summary, before := *p.Summary, event.Place{Board: p.Summary.CurrentBoard(), State: p.State}
		if alter(&summary); summary.Version == p.Version {
			summary.Changes++
		}
		summary.Version, summary.Author, summary.Deleted, summary.Withheld = p.Version, p.Author, p.State.IsFinal(), p.State
		change := event.ArticleChange{Article: summary, Body: p.Body}
		if before != (event.Place{Board: summary.CurrentBoard(), State: p.State}) {
			change.Before = &before
		}
		p.Summary, told = &summary, event.ArticleChanged.Event(p.Article.Board, change)
	}
	s.pending = append(s.pending, told)
	return told
}

func (s *site) edit(p *post, body string) {
	s.change(p, func(*event.Article) { p.Body, p.Version = body, p.Version+1 })
}

func (s *site) setState(p *post, state visibility.State) stream.Event {
	return s.change(p, func(*event.Article) { p.State = state })
}

func (s *site) move(p *post, to ids.ID) {
	s.change(p, func(summary *event.Article) { summary.MovedTo = to })
}

func (s *site) catchUp() {
	s.Deliver(s.pending...)
	s.pending = nil
}

func page(by *hosttest.User, query string, more ...vars) gjson.Result {
	arguments := vars{"q": query}
	for _, some := range more {
		maps.Copy(arguments, some)
	}
	return by.Ask(searchQuery, arguments).Get("search")
}

func idsIn(page gjson.Result) []string {
	return append([]string{}, apitest.Strings(page.Get("nodes.#.post.id"))...)
}

func found(by *hosttest.User, query string, more ...vars) []string {
	return idsIn(page(by, query, more...))
}

func idsOf(posts ...*post) []string { return batch.Map(posts, func(p *post) string { return p.id }) }
