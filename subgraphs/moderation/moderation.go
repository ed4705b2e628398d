// Package moderation owns reports, the queue and the log, and carries out what staff order.
//
// Hiding is a set and not a flag. An action is a row here, which is in force or undone. The owner of a post keeps a
// mark for each action on it, and the post is hidden while any of those is in force. An undo is final, so marks
// come out the same in any order, and undoing one action leaves the others.
//
// An action's row is committed first, and is also the record of how far its work has got (work.go). So the work
// survives a kill, needs no broker, and travels in an archive.
//
// It consumes StaffActed for the log. It consumes the events of posts and likes to keep the queue, and to catch
// whatever raced a ban, and AccountDeleted to drop that user's reports. It publishes StaffRuled, and no other
// subgraph asks it anything.
package moderation

import (
	"context"
	_ "embed" // for the schema
	"log/slog"
	"time"

	"madang/contract/event"
	"madang/ent/moderationdb"
	"madang/internal/clock"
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
	host.On(event.StaffActed, (*Service).logAction),
	host.On(event.ArticleChanged, (*Service).followArticle),
	host.On(event.ThreadChanged, (*Service).followThread),
	host.On(event.LikesChanged, (*Service).followLikes),
	host.On(event.AccountDeleted, (*Service).dropReports),
}

// Settings is what the operator chooses.
type Settings struct{ TimeZone *time.Location }

// Service holds the use cases.
type Service struct {
	db    *store.Store[*moderationdb.Client]
	peers *rpc.Client
	log   *slog.Logger
	now   clock.Clock
	zone  *time.Location
	// These gather the events that are being handled, to look them up together.
	toRequeue *coalesce.Queue[struct{}, event.PostRef, struct{}]
	purgesOf  *coalesce.Queue[struct{}, []ids.ID, []*moderationdb.Action]
	// recountAt belongs to the worker that counts the days.
	recountAt map[string]time.Time
}

type transaction = store.Tx[*moderationdb.Client]

// New starts the service.
func New(h *host.Host, settings Settings) *Service {
	s := &Service{db: store.New(h.Database, moderationdb.Connect), peers: h.Peers, log: h.Log, now: h.Now, zone: settings.TimeZone}
	s.toRequeue = coalesce.WithoutResults(func(ctx context.Context, _ struct{}, posts []event.PostRef) error { return s.requeue(ctx, posts...) }).Paced()
	s.purgesOf = coalesce.New(s.findPurges).Paced()
	s.recountAt = map[string]time.Time{}
	Consumers.Start(h, s)
	h.Workers.Every(workPoll, "carry out moderation", s.takeUpWork)
	h.Workers.OnClock(h.Now, todayInterval, "count the overview's days", s.countDueDay)
	s.declareChecks(h)
	return s
}
