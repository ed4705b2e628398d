// Package like owns likes and their count for each article and each comment.
//
// It publishes LikesChanged, and consumes ArticleChanged and ThreadChanged to drop the likes of a deleted post.
// A like that has a mark in force is withheld: it keeps its row, and is in no count.
package like

import (
	_ "embed" // for the schema

	"madang/contract/call"
	"madang/contract/event"
	"madang/ent/likedb"
	"madang/internal/coalesce"
	"madang/internal/host"
	"madang/internal/rpc"
	"madang/internal/store"
)

// Schema is this subgraph's part of the API.
//
//go:embed schema.graphqls
var Schema string

// Consumers is the events that it handles.
var Consumers = host.Consumers[*Service]{
	host.On(event.ArticleChanged, (*Service).purgeIfDeleted),
	host.Job(purge.Job, (*Service).continuePurge),
	host.On(event.ThreadChanged, (*Service).purgeDeletedComment),
	host.Job(commentPurge.Job, (*Service).continueCommentPurge),
	host.On(event.AccountDeleted, (*Service).startErasing),
	host.Job(erase, (*Service).eraseSome),
}

// Service holds the use cases.
type Service struct {
	db       *store.Store[*likedb.Client]
	peers    *rpc.Client
	requests *coalesce.Queue[post, likeRequest, outcome]
}

type transaction = store.Tx[*likedb.Client]

// New starts the service.
func New(h *host.Host) *Service {
	s := &Service{db: store.New(h.Database, likedb.Connect), peers: h.Peers}
	s.requests = coalesce.New(s.applyRequests)
	call.CountLikes.Serve(h.Calls, s.countLikes)
	call.ListLikes.Serve(h.Calls, s.listLikes)
	call.MarkLikes.Serve(h.Calls, s.markLikes)
	Consumers.Start(h, s)
	s.declareChecks(h)
	return s
}
