// Package comment owns each article's thread of comments, and their count.
//
// It publishes ThreadChanged and StaffActed, and consumes ArticleChanged to drop the thread of a deleted article.
//
// A thread shows its live comments, and a placeholder for each other one that has a live reply somewhere below.
// The remaining rows are absent: those that are held or hidden, and the deleted ones above those. A deleted row
// goes for good only when no row at all is left below it, so that an undo finds every parent.
package comment

import (
	_ "embed" // for the schema
	"log/slog"
	"time"

	"madang/contract/call"
	"madang/contract/event"
	"madang/ent/commentdb"
	"madang/internal/clock"
	"madang/internal/events/live"
	"madang/internal/events/stream"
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
	host.On(event.AccountDeleted, (*Service).startErasing),
	host.Job(erase, (*Service).eraseSome),
}

// Service holds the use cases.
type Service struct {
	db      *store.Store[*commentdb.Client]
	peers   *rpc.Client
	bus     *stream.Bus
	log     *slog.Logger
	now     clock.Clock
	changes *live.Hub[event.ArticleRef, *Change]
}

type transaction = store.Tx[*commentdb.Client]

// New starts the service.
func New(h *host.Host) *Service {
	s := &Service{db: store.New(h.Database, commentdb.Connect), peers: h.Peers, bus: h.Bus, log: h.Log, now: h.Now}
	s.changes = live.NewHub(s.watchThread)
	call.CountComments.Serve(h.Calls, s.countComments)
	call.NewestComments.Serve(h.Calls, s.newestComments)
	call.CheckComment.Serve(h.Calls, s.checkComment)
	call.CommentStates.Serve(h.Calls, s.commentStates)
	call.Comments.Standings.Serve(h.Calls, s.standings)
	call.Comments.Texts.Serve(h.Calls, s.texts)
	call.Comments.EarlierBodies.Serve(h.Calls, s.earlierBodies)
	call.Comments.ByAuthor.Serve(h.Calls, s.standingsByAuthor)
	call.Comments.Mark.Serve(h.Calls, s.mark)
	call.Comments.Approve.Serve(h.Calls, s.approve)
	call.CommentHistory.Serve(h.Calls, s.history)
	call.CountNewComments.Serve(h.Calls, s.countNew)
	Consumers.Start(h, s)
	h.Workers.Every(time.Minute, "sweep idempotency keys", s.db.SweepReceipts)
	s.declareChecks(h)
	return s
}
