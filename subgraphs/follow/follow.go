// Package follow owns who follows whom, and both counts.
//
// A follow spans two users' shards, so it takes two transactions. The follower's side commits first
// and publishes FollowChanged. This package consumes that to write the followed user's side, and
// publishes FollowersChanged if that changed anything.
package follow

import (
	_ "embed" // for the schema

	"madang/ent/followdb"
	"madang/event"
	"madang/internal/host"
	"madang/internal/rpc"
	"madang/internal/store"
)

// Schema is this subgraph's part of the API.
//
//go:embed schema.graphqls
var Schema string

// Consumes names the topics that New subscribes to.
var Consumes = []string{event.FollowChanged.Name}

// Service holds the use cases.
type Service struct {
	db    *store.Store[*followdb.Client]
	peers *rpc.Client
}

type transaction = store.Tx[*followdb.Client]

// New starts the service.
func New(h *host.Host) *Service {
	s := &Service{db: store.New(h.Database, followdb.Connect), peers: h.Peers}
	event.ListFollowers.Serve(h.Calls, s.listFollowers)
	event.ListFollowed.Serve(h.Calls, s.listFollowed)
	host.Consume(h, event.FollowChanged, s.mirror)
	s.declareChecks(h)
	return s
}
