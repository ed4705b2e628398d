// Package notification tells users what concerns them: in a list, in a live count, and by mail.
//
// Its consumers turn events into rows on the recipient's shard. A user has one row for each subject, so an event
// may come twice, and an edit cannot notify anyone again. The rows do not follow a post out of sight and back.
// Instead the list, the count and the mail all pass them through one screen, which asks the posts' owners and
// follow. So the three agree, and are right as soon as a hide or a block has returned.
//
// It publishes nothing, and no other subgraph asks it anything.
package notification

import (
	"context"
	_ "embed" // for the schema
	"log/slog"
	"time"

	"madang/contract/event"
	"madang/contract/viewer"
	"madang/ent/notificationdb"
	"madang/internal/clock"
	"madang/internal/coalesce"
	"madang/internal/events/live"
	"madang/internal/events/stream"
	"madang/internal/host"
	"madang/internal/mail"
	"madang/internal/rpc"
	"madang/internal/store"
)

// Schema is this subgraph's part of the API.
//
//go:embed schema.graphqls
var Schema string

// Consumers is the events that it handles.
var Consumers = host.Consumers[*Service]{
	host.On(event.ArticleChanged, (*Service).followArticle),
	host.On(event.ThreadChanged, (*Service).followThread),
	host.On(event.LikesChanged, (*Service).tellOfLikes),
	host.On(event.FollowChanged, (*Service).tellOfFollow),
	host.On(event.StaffRuled, (*Service).tellOfRuling),
	host.On(event.BlockChanged, (*Service).followBlock),
	host.On(event.AccountDeleted, (*Service).startErasing),
	host.Job(erasure, (*Service).eraseSome),
}

// Routes is what it answers beside GraphQL.
var Routes = []host.Route{{Pattern: askToUnsubscribe}, {Pattern: doUnsubscribe}}

// Settings is what the operator chooses.
type Settings struct{ Mail mail.Settings }

// Service holds the use cases.
type Service struct {
	db    *store.Store[*notificationdb.Client]
	peers *rpc.Client
	bus   *stream.Bus
	log   *slog.Logger
	now   clock.Clock
	// began is when the site, or what was imported into it, first had notifications.
	began time.Time
	// sender is nil on a site that sends no mail.
	sender *mail.Sender
	// deliveries has a queue for likes and one for the rest, so that a reply never waits behind a popular post.
	deliveries *coalesce.Queue[bool, []*Notification, struct{}]
	counts     *live.Watcher[viewer.Viewer, int]
}

type transaction = store.Tx[*notificationdb.Client]

// New starts the service.
func New(ctx context.Context, h *host.Host, settings Settings) (s *Service, err error) {
	s = &Service{db: store.New(h.Database, notificationdb.Connect), peers: h.Peers, bus: h.Bus, log: h.Log, now: h.Now}
	if s.sender, err = mail.New(settings.Mail); err != nil {
		return nil, err
	}
	if s.began, err = s.begin(ctx); err != nil {
		return nil, err
	}
	s.deliveries = coalesce.WithoutResults(s.deliverBatch).Paced()
	s.counts = live.NewWatcher(h.Bus, h.Log, s.liveCounts())
	Consumers.Start(h, s)
	h.Routes.HandleFunc(askToUnsubscribe, s.serveUnsubscribe)
	h.Routes.HandleFunc(doUnsubscribe, s.serveUnsubscribe)
	h.Workers.Go(s.counts.Run)
	h.Workers.OnClock(h.Now, recheck, "recheck live counts of notifications", s.counts.RecheckAll)
	h.Workers.OnClock(h.Now, time.Hour, "sweep old notifications", s.sweep)
	if s.sender != nil {
		h.Workers.Every(mailPoll, "mail notifications", s.sendDueMail)
	}
	h.AddChecks(s.likersCheck(), s.erasuresCheck())
	return s, nil
}
