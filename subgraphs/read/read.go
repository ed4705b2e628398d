// Package read answers queries about boards and articles from projections in the cache. It has no
// database: what it lacks, it asks the owners for, a page at a time.
//
// What it caches is the same for every viewer, and it applies package visibility's rule on the way out.
// It consumes the owners' events, and announces each change to an article's counts.
//
// An article is cached in parts (summary, like count, comment count), each with its own version. The body
// has a key of its own, so lists never load it. A part loads only if the query selects it, and then for
// the whole page at once. A board's newest 1,000 IDs are a window, and older pages come from the owner.
//
// A process that watches counts subscribes before its first snapshot. It reads them again on each
// announcement and after each reconnect, and polls while the broker is down.
package read

import (
	_ "embed" // for the schema
	"log/slog"

	"madang/contract/call"
	"madang/contract/event"
	"madang/internal/cache"
	"madang/internal/cache/window"
	"madang/internal/coalesce"
	"madang/internal/events/live"
	"madang/internal/events/stream"
	"madang/internal/host"
	"madang/internal/ids"
	"madang/internal/rpc"
)

// Schema is this subgraph's part of the API.
//
//go:embed schema.graphqls
var Schema string

// Consumers is the events that it handles.
var Consumers = host.Consumers[*Service]{
	host.On(event.BoardChanged, (*Service).applyBoard),
	host.On(event.BoardListChanged, (*Service).applyBoardList),
	host.On(event.ArticleChanged, (*Service).applyArticle),
	host.On(event.LikesChanged, (*Service).applyLikes),
	host.On(event.ThreadChanged, (*Service).applyThread),
}

// Service holds the use cases.
type Service struct {
	peers *rpc.Client
	bus   *stream.Bus
	log   *slog.Logger

	articles        *cache.Table[event.ArticleRef]
	summaries       *cache.Part[event.ArticleRef, event.Article]
	likes, comments countPart
	// handed is apart from streamed, so that a writer does not wait behind a backlog.
	handed, streamed articleQueue
	isOnCluster      bool
	countChanges     *coalesce.Queue[countPart, countChange, struct{}]
	bodies           *cache.Part[event.ArticleRef, call.Body]

	boards        *cache.Table[ids.ID]
	settings      *cache.Part[ids.ID, event.Board]
	articleCounts *cache.Part[ids.ID, event.Count]
	slugs         *cache.Part[string, ids.ID]
	directory     *cache.Part[string, []call.BoardEntry]

	newest  *window.Windows[ids.ID]
	counts  *live.Watcher[event.ArticleRef, Counts]
	created *live.Hub[struct{}, *Appearance]
}

// New starts the service.
func New(h *host.Host) *Service {
	s := &Service{peers: h.Peers, bus: h.Bus, log: h.Log, isOnCluster: h.Cache.IsCluster, countChanges: coalesce.WithoutResults(putCounts)}
	s.handed, s.streamed = s.newArticleQueue(), s.newArticleQueue().Paced()
	s.declareArticles(h.Cache)
	s.declareBoards(h.Cache)
	s.newest = window.New(h.Cache, "articles", windowSize, s.loadNewest)
	s.counts = live.NewWatcher(h.Bus, h.Log, s.liveCounts())
	s.created = live.NewHub(s.watchCreated)
	h.Workers.Go(s.counts.Run)
	h.Workers.OnClock(h.Now, recheck, "recheck live counts", s.counts.RecheckAll)
	call.CachedArticleStates.Serve(h.Calls, s.states)
	call.CachedBoards.Serve(h.Calls, s.cachedBoards)
	call.CheckArticle.Serve(h.Calls, s.checkArticle)
	Consumers.Start(h, s)
	s.declareChecks(h)
	return s
}
