// Package article owns boards, articles and each board's count, and takes all writes to them.
//
// It publishes BoardChanged, ArticleChanged, BoardListChanged and StaffActed. It consumes its own events and the
// threads', to derive where each article is listed (arrival.go, listing.go). Queries are answered by the read subgraph,
// which asks this one on a miss.
//
// An article's row stays on the shard of the board that it was posted to, wherever it is moved. A deleted
// article keeps its row, without its text, so that its revision outranks any late event.
//
// Lists come from a covering index. A numbered page reads the IDs of its block of ten pages and one more,
// which gives the page and its links without counting the whole list. Past 4,000 articles it does not scan
// the offset either. A board counts its listed articles for each span of time, about 51 days long, and three
// small reads of those counts find where the block starts.
//
// A row holds its excerpt, and the number of the rules that made it (markdown.Rules). A row from older
// rules is answered with a new excerpt, which is saved in the background unless the article has changed
// since. No version moves and no event is sent: cached copies follow within their minute. So a change of
// rules is one new number, and an upgrade never passes over the table.
package article

import (
	"context"
	_ "embed" // for the schema
	"time"

	"madang/contract/call"
	"madang/contract/event"
	"madang/ent/articledb"
	"madang/internal/cache/window"
	"madang/internal/clock"
	"madang/internal/coalesce"
	"madang/internal/events/stream"
	"madang/internal/host"
	"madang/internal/ids"
	"madang/internal/rpc"
	"madang/internal/store"
	"madang/subgraphs/article/oldurl"
)

// Schema is this subgraph's part of the API.
//
//go:embed schema.graphqls
var Schema string

// Consumers is the events that it handles.
var Consumers = host.Consumers[*Service]{
	host.On(event.ArticleChanged, (*Service).relistArticle),
	host.On(event.ThreadChanged, (*Service).followThread),
	host.Job(relistBoard, (*Service).relistSome),
	host.On(event.AccountDeleted, (*Service).startErasing),
	host.Job(erase, (*Service).eraseSome),
}

// Service holds the use cases.
type Service struct {
	db              *store.Store[*articledb.Client]
	now             clock.Clock
	peers           *rpc.Client
	bus             *stream.Bus
	unsavedExcerpts chan remadeExcerpt

	posts  *coalesce.Queue[ids.ID, post, posted]
	recent *window.Windows[recentList]
	// These gather the articles of the events that are being handled, to derive them together.
	toPlace, toDate func(context.Context, event.ArticleRef) error
	// addressForms never changes, as only an import adds old addresses.
	addressForms oldurl.Forms
}

type transaction = store.Tx[*articledb.Client]

// New starts the service.
func New(ctx context.Context, h *host.Host) (*Service, error) {
	s := &Service{db: store.New(h.Database, articledb.Connect), now: h.Now, peers: h.Peers, bus: h.Bus, unsavedExcerpts: make(chan remadeExcerpt, maxUnsavedExcerpts)}
	if err := s.loadAddressForms(ctx); err != nil {
		return nil, err
	}
	s.posts = coalesce.New(s.createAll)
	s.recent = window.New(h.Cache, "recent", recentSize, s.loadRecent)
	s.toPlace, s.toDate = derivedTogether(s, s.placements()), derivedTogether(s, s.activity())
	call.LoadArticles.Serve(h.Calls, s.loadArticles)
	call.LoadBodies.Serve(h.Calls, s.loadBodies)
	call.ListArticles.Serve(h.Calls, s.listArticles)
	call.ListNewer.Serve(h.Calls, s.listNewer)
	call.ListRecent.Serve(h.Calls, s.listRecent)
	call.CheckArticle.Serve(h.Calls, s.checkArticle)
	call.LoadArticleStates.Serve(h.Calls, s.loadStates)
	call.CountArticles.Serve(h.Calls, s.countArticles)
	call.LoadBoards.Serve(h.Calls, s.loadBoards)
	call.ResolveSlugs.Serve(h.Calls, s.resolveSlugs)
	call.ListBoards.Serve(h.Calls, s.listBoards)
	call.Articles.Standings.Serve(h.Calls, s.standings)
	call.Articles.Texts.Serve(h.Calls, s.texts)
	call.Articles.EarlierBodies.Serve(h.Calls, s.earlierBodies)
	call.Articles.ByAuthor.Serve(h.Calls, s.byAuthor)
	call.Articles.Mark.Serve(h.Calls, s.mark)
	call.Articles.Approve.Serve(h.Calls, s.approve)
	call.ArticleHistory.Serve(h.Calls, s.history)
	call.CountNewArticles.Serve(h.Calls, s.countNew)
	call.IsUnused(h.Name).Serve(h.Calls, s.isUnused)
	h.Workers.Every(time.Minute, "sweep idempotency keys", s.db.SweepReceipts)
	h.Workers.Every(time.Second, "save remade excerpts", s.saveExcerpt)
	Consumers.Start(h, s)
	s.declareChecks(h)
	return s, s.createFirstBoard(ctx)
}
