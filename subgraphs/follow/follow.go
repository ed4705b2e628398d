// Package follow owns who follows whom, both counts, and who blocks whom.
//
// A follow spans two users' shards, so it takes two transactions. The follower's side commits first
// and publishes FollowChanged. This package consumes that to write the followed user's side, and
// publishes FollowersChanged if that changed anything.
//
// The followed user's row stays after an unfollow, so that its version outranks a late event.
//
// A block, or the end of an account, can race a follow that is on another shard. Each of them commits and then
// looks for the other, so at least one of the two sees both, and ends the follow.
package follow

import (
	_ "embed" // for the schema

	"madang/contract/call"
	"madang/contract/event"
	"madang/ent/followdb"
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
	host.On(event.FollowChanged, (*Service).updateFollowedSide),
	host.On(event.BlockChanged, (*Service).applyBlock),
	host.On(event.AccountDeleted, (*Service).startErasing),
	host.Job(erasure, (*Service).eraseSome),
}

// Service holds the use cases.
type Service struct {
	db    *store.Store[*followdb.Client]
	peers *rpc.Client
}

type transaction = store.Tx[*followdb.Client]

// New starts the service.
func New(h *host.Host) *Service {
	s := &Service{db: store.New(h.Database, followdb.Connect), peers: h.Peers}
	call.ListFollowers.Serve(h.Calls, s.listFollowers)
	call.ListFollowed.Serve(h.Calls, s.listFollowed)
	call.ListBlocks.Serve(h.Calls, s.listBlocks)
	call.CheckBlocks.Serve(h.Calls, s.checkBlocks)
	Consumers.Start(h, s)
	s.declareChecks(h)
	return s
}
