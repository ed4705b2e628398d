// Package timeline owns each author's list of articles and each user's home timeline. Articles are
// fanned out as they are written, except those of authors with very many followers, which are merged
// in as a timeline is read.
//
// It consumes ArticleChanged and FollowersChanged, and publishes nothing.
//
// A new article goes in its author's list and own home timeline, and then to up to 500 followers at a
// time. The first chunk is served at once and the rest by a job, so a large fan-out does not delay a small
// one. Fan-out extends a cached window that exists, and never creates one.
//
// A post writes its row and then reads the followers. A follow writes its row and then reads the posts.
// When they race, at least one sees the other.
//
// An unfollow or a delete removes no row, as Cassandra would keep a tombstone for each. Those entries are
// left out as a page is read, and the page is topped up: by 250 entries at first, doubling up to 2,000.
// Top-ups above 250 ask the article subgraph for their states, so that they do not fill the cache. After
// 250 entries by unfollowed authors, a reader who follows fewer than 200 users gets the rest of the page
// from those users' own lists.
package timeline

import (
	"context"
	_ "embed" // for the schema
	"time"

	"madang/contract/event"
	"madang/ent/timelinedb"
	"madang/internal/cache"
	"madang/internal/cache/window"
	"madang/internal/clock"
	"madang/internal/coalesce"
	"madang/internal/host"
	"madang/internal/ids"
	"madang/internal/rpc"
	"madang/internal/store"
	"madang/subgraphs/timeline/cassandra"
	"madang/subgraphs/timeline/rows"
	"madang/subgraphs/timeline/sqlrows"
)

// Schema is this subgraph's part of the API.
//
//go:embed schema.graphqls
var Schema string

// Consumers is the events that it handles.
var Consumers = host.Consumers[*Service]{
	host.On(event.ArticleChanged, (*Service).applyArticle),
	host.Job(fanOut, (*Service).serveFollowers),
	host.On(event.FollowersChanged, (*Service).applyFollow),
}

// Settings is what the operator chooses.
type Settings struct {
	// FanOutThreshold is the follower count from which an author is merged on read.
	FanOutThreshold int
	// Window is how many entries of a timeline Redis keeps.
	Window int
	// Retention is how far back home timelines reach.
	Retention time.Duration
	// Cassandra holds the rows, in Keyspace, if it has hosts.
	Cassandra cassandra.Settings
	Keyspace  string
}

// Service holds the use cases.
type Service struct {
	settings     Settings
	db           *store.Store[*timelinedb.Client]
	rows         rows.Store
	homes, posts *window.Windows[ids.ID]
	// merged lists, for each reader, the merged authors that they follow.
	merged  *cache.Part[ids.ID, []ids.ID]
	created *coalesce.Queue[struct{}, rows.Entry, int]
	peers   *rpc.Client
	now     clock.Clock
}

type transaction = store.Tx[*timelinedb.Client]

// New starts the service.
func New(ctx context.Context, h *host.Host, settings Settings) (*Service, error) {
	s := &Service{settings: settings, db: store.New(h.Database, timelinedb.Connect), peers: h.Peers, now: h.Now}
	if err := s.openRows(ctx, h); err != nil {
		return nil, err
	}
	s.homes = window.New(h.Cache, "home", settings.Window, s.loadHome)
	s.posts = window.New(h.Cache, "posts", settings.Window, s.loadPosts)
	s.merged = cache.NewPart(cache.NewTable(h.Cache, "reader", ids.ID.String), "merged", cache.Unversioned, s.loadMerged)
	s.created = coalesce.New(s.addOwn).Paced()
	Consumers.Start(h, s)
	s.declareChecks(h)
	return s, nil
}

func (s *Service) openRows(ctx context.Context, h *host.Host) error {
	if len(s.settings.Cassandra.Hosts) == 0 {
		inSQL := sqlrows.New(s.db, s.settings.Retention, h.Now)
		h.Workers.OnClock(h.Now, 10*time.Minute, "sweep old timeline rows", inSQL.Sweep)
		s.rows = inSQL
		return nil
	}
	inCassandra, err := s.settings.openKeyspace(ctx, h.Now, h.Log)
	if err != nil {
		return err
	}
	h.Workers.AfterStop(inCassandra.Close)
	h.OtherStores["cassandra"] = inCassandra.Ping
	s.rows = inCassandra
	return nil
}

// horizon is the oldest article that a home timeline shows.
func (s *Service) horizon() ids.ID { return max(0, ids.FirstAt(s.now().Add(-s.settings.Retention))) }
