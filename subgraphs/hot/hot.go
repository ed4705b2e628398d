// Package hot ranks each day's articles by their likes, comments and views.
//
// It knows those only from the events that it consumes, and publishes nothing. SQL holds the counts,
// and a window in Redis the top of each list.
//
// There is one row of versioned counts for each article that has any. An article's day is in its ID, so
// the order and the timing of events do not matter. A batch of rows is saved in one statement, each only
// if it is still at the revision that was read. A worker deletes rows older than ten days.
//
// Each list, of a day or of a day and a board, has a window of its top 200. An event moves the article in
// its two windows. A reader who finds an entry out of date uses the latest rank, and mends the window. A
// window that is being read is rebuilt from its day's rows once a minute.
package hot

import (
	"context"
	_ "embed" // for the schema
	"fmt"
	"time"

	"madang/contract/event"
	"madang/ent/hotdb"
	"madang/internal/cache"
	"madang/internal/cache/window"
	"madang/internal/coalesce"
	"madang/internal/host"
	"madang/internal/ids"
	"madang/internal/rpc"
	"madang/internal/store"
)

// Schema is this subgraph's part of the API.
//
//go:embed schema.graphqls
var Schema string

// Consumers is the events that it handles.
var Consumers = host.Consumers[*Service]{
	host.On(event.ArticleChanged, (*Service).applyArticle),
	host.On(event.LikesChanged, (*Service).applyLikes),
	host.On(event.ThreadChanged, (*Service).applyThread),
	host.On(event.ViewsChanged, (*Service).applyViews),
}

// Settings is what the operator chooses.
type Settings struct {
	Weights  Weights
	TimeZone *time.Location
}

// Weights is what each count adds to a score.
type Weights struct{ Like, Comment, View int }

// Service holds the use cases.
type Service struct {
	db       *store.Store[*hotdb.Client]
	changes  *coalesce.Queue[struct{}, change, struct{}]
	peers    *rpc.Client
	weights  Weights
	calendar calendar
	tops     *window.Windows[list]
	ranks    *cache.Part[ids.ID, Ranked]
}

// New starts the service.
func New(h *host.Host, settings Settings) *Service {
	w := settings.Weights
	s := &Service{db: store.New(h.Database, hotdb.Connect), peers: h.Peers, weights: w, calendar: calendar{zone: settings.TimeZone, now: h.Now}}
	s.changes = coalesce.WithoutResults(func(ctx context.Context, _ struct{}, changes []change) error { return s.updateAll(ctx, changes) }).Paced()
	// With the weights in the key, lists that were scored by others are never read.
	scoredBy := fmt.Sprintf("%d-%d-%d", w.Like, w.Comment, w.View)
	s.tops = window.New(h.Cache, "top:"+scoredBy, topSize, s.loadList)
	s.ranks = cache.NewPart(cache.NewTable(h.Cache, "rank:"+scoredBy, ids.ID.String), "rank", func(r *Ranked) int { return r.Revision }, s.loadRanks)
	Consumers.Start(h, s)
	h.Workers.OnClock(h.Now, 10*time.Minute, "sweep old days", s.sweep)
	s.declareChecks(h)
	return s
}
