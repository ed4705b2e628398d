package notification_test

import (
	"maps"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/tidwall/gjson"

	"madang/contract/call"
	"madang/contract/event"
	"madang/contract/viewer"
	"madang/contract/visibility"
	"madang/graph"
	"madang/internal/apitest"
	"madang/internal/batch"
	"madang/internal/events/stream"
	"madang/internal/ids"
	"madang/internal/mail"
	"madang/internal/rpc"
	"madang/subgraphs/internal/hosttest"
	"madang/subgraphs/notification"
	"madang/subgraphs/notification/api"
)

type vars = apitest.Vars

const (
	listQuery = `query($unread: Boolean! = false, $first: Int! = 100, $after: String) {
		notifications(unreadOnly: $unread, first: $first, after: $after) {
			nodes { id kind actor { id } actorCount read } pageInfo { hasNextPage endCursor }
		}
		unreadNotificationCount
	}`
	markRead  = `mutation($ids: [ID!]) { markNotificationsRead(ids: $ids) { unreadCount } }`
	setMailed = `mutation($kinds: [NotificationKind!]!) { setMailedNotifications(kinds: $kinds) { user { mailedNotifications } } }`
)

// world is the subgraph, and a test's stand-ins for the others. It has one article, whose author is ana.
type world struct {
	*hosttest.Host
	t        *testing.T
	articles *hosttest.Articles
	article  event.ArticleRef
	ana      *hosttest.User
	handles  *hosttest.Peer[[]string]
	texts    *hosttest.Peer[[]event.PostRef]
	checks   *hosttest.Peer[[]call.Block]

	mu       sync.Mutex
	users    map[ids.ID]*event.User
	comments map[ids.ID]call.Text
	blocks   map[call.Block]bool
}

func start(t *testing.T) *world { return startWith(t, mail.Settings{}) }

func startWith(t *testing.T, settings mail.Settings) *world {
	h := hosttest.New(t)
	w := &world{Host: h, t: t, articles: h.AnswerArticles(), users: map[ids.ID]*event.User{}, comments: map[ids.ID]call.Text{}, blocks: map[call.Block]bool{}}
	w.handles, w.checks = answerEach(w, call.FindHandles, w.userOf), answerEach(w, call.CheckBlocks, func(b call.Block) bool { return w.blocks[b] })
	w.texts = answerEach(w, call.Comments.Texts, func(ref event.PostRef) *call.Text { return new(w.comments[ref.ID]) })
	answerEach(w, call.Articles.Texts, func(event.PostRef) *call.Text { return &call.Text{Summary: &event.Article{Title: "Spring"}} })
	answerEach(w, call.LoadUsers, func(user ids.ID) *event.User { return w.users[user] })
	answerEach(w, call.CommentStates, func(ref event.CommentRef) visibility.Post {
		return visibility.Post{State: w.comments[ref.ID].State, Author: w.comments[ref.ID].Author}
	})
	hosttest.Answer(h, call.ListBlocks, func(user ids.ID) []call.Block {
		w.mu.Lock()
		defer w.mu.Unlock()
		return slices.DeleteFunc(slices.Collect(maps.Keys(w.blocks)), func(b call.Block) bool { return b.Blocker != user || !w.blocks[b] })
	})
	hosttest.Answer(h, call.LoadRecipients, func(users []ids.ID) call.Recipients {
		handle := w.handleOf(users[0])
		language := map[bool]string{true: "ko", false: "en"}[handle == "bom"]
		return call.Recipients{Site: "Madang", Each: []*call.Recipient{{Email: handle + "@madang.example", Language: language}}}
	})
	h.Start(api.Subgraph(notification.Settings{Mail: settings}))
	w.ana = w.signUp("ana")
	w.articles.Author = w.ana.User
	w.article = w.articles.Add()
	return w
}

func answerEach[K, V any](w *world, asked rpc.Call[[]K, []V], answer func(K) V) *hosttest.Peer[[]K] {
	return hosttest.Answer(w.Host, asked, func(keys []K) []V {
		w.mu.Lock()
		defer w.mu.Unlock()
		return batch.Map(keys, answer)
	})
}

func (w *world) signUp(handle string) *hosttest.User {
	user := w.Member()
	w.mu.Lock()
	defer w.mu.Unlock()
	w.users[user.User] = &event.User{ID: user.User, Handle: handle, Role: viewer.Member}
	return user
}

func (w *world) userOf(handle string) ids.ID {
	for id, user := range w.users {
		if user.Handle == handle {
			return id
		}
	}
	return 0
}

func (w *world) handleOf(user ids.ID) string {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.users[user] == nil {
		return "?"
	}
	return w.users[user].Handle
}

// comment writes one at the top level of the article, and returns what tells of it.
func (w *world) comment(by *hosttest.User, body string) event.ThreadChange {
	id := w.NewID()
	w.mu.Lock()
	defer w.mu.Unlock()
	w.comments[id] = call.Text{Standing: call.Standing{Author: by.User, Version: 1}, Body: body}
	return event.ThreadChange{
		Article: w.article, Kind: event.Created, Comment: id, HasAtSign: strings.Contains(body, "@"),
		Parties: event.Parties{Actor: by.User, Author: by.User, ArticleAuthor: w.ana.User},
	}
}

func (w *world) commented(by *hosttest.User, body string) stream.Event {
	return event.ThreadChanged.Event(w.article.ID, w.comment(by, body))
}

func (w *world) hide(created event.ThreadChange) stream.Event {
	w.mu.Lock()
	defer w.mu.Unlock()
	text := w.comments[created.Comment]
	text.State, created.Kind, created.State = visibility.Hidden, event.Withheld, visibility.Hidden
	w.comments[created.Comment] = text
	return event.ThreadChanged.Event(w.article.ID, created)
}

func (w *world) liked(by ...ids.ID) stream.Event {
	likers := batch.Map(by, func(user ids.ID) event.Liker { return event.Liker{User: user, Liked: true} })
	return event.LikesChanged.Event(w.article.ID, event.LikeChange{Article: w.article, Author: w.ana.User, Likers: likers, At: w.NewID()})
}

func (w *world) followed(by, whom *hosttest.User) stream.Event {
	return event.FollowChanged.Event(by.User, event.Follow{Follower: by.User, Followed: whom.User, Since: w.NewID()})
}

func (w *world) setBlocked(by, whom *hosttest.User, blocked bool) {
	w.mu.Lock()
	w.blocks[call.Block{Blocker: by.User, Blocked: whom.User}] = blocked
	w.mu.Unlock()
	w.Deliver(event.BlockChanged.Event(by.User, event.BlockChange{Blocker: by.User, Blocked: whom.User}))
}

// unread describes a user's unread notifications, such as "LIKE bo x2", and checks that the count agrees.
func (w *world) unread(of *hosttest.User) []string {
	w.t.Helper()
	data := of.Ask(listQuery, vars{"unread": true})
	nodes := data.Get("notifications.nodes").Array()
	assert.Len(w.t, nodes, int(data.Get("unreadNotificationCount").Int()))
	return batch.Map(nodes, func(n gjson.Result) string {
		text := n.Get("kind").Str + " " + w.handleOf(graph.ParseUserID(n.Get("actor.id").Str))
		return strings.TrimSuffix(text+" x"+n.Get("actorCount").Raw, " x1")
	})
}
