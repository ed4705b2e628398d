// Package like owns likes and their count for each article.
//
// It publishes LikesChanged, and consumes ArticleChanged to drop the likes of a deleted article.
package like

import (
	_ "embed" // for the schema

	"madang/ent/likedb"
	"madang/event"
	"madang/internal/convoy"
	"madang/internal/host"
	"madang/internal/rpc"
	"madang/internal/store"
)

// Schema is this subgraph's part of the API.
//
//go:embed schema.graphqls
var Schema string

// Consumes names the topics that New subscribes to.
var Consumes = []string{event.ArticleChanged.Name}

// Service holds the use cases.
type Service struct {
	db     *store.Store[*likedb.Client]
	peers  *rpc.Client
	wishes *convoy.Convoy[event.ArticleRef, wish, int]
}

type transaction = store.Tx[*likedb.Client]

// New starts the service.
func New(h *host.Host) *Service {
	s := &Service{db: store.New(h.Database, likedb.Connect), peers: h.Peers}
	s.wishes = convoy.New(s.grant)
	event.CountLikes.Serve(h.Calls, s.countLikes)
	host.Consume(h, event.ArticleChanged, s.purgeIfDeleted)
	s.declareChecks(h)
	return s
}
