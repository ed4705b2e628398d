// Package account owns users, their sessions, addresses, roles and bans, invites, and the site's own settings.
//
// It publishes UserChanged, and consumes it too, to keep its cache of profiles current. The gateway
// asks it who holds a token, and the owners of posts ask it which must wait for review. It publishes
// StaffActed for the roles and bans that it sets by itself, and AccountDeleted.
package account

import (
	"context"
	_ "embed" // for the schema
	"log/slog"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"

	"madang/contract/call"
	"madang/contract/event"
	"madang/ent/accountdb"
	"madang/internal/cache"
	"madang/internal/clock"
	"madang/internal/coalesce"
	"madang/internal/events/stream"
	"madang/internal/host"
	"madang/internal/ids"
	"madang/internal/mail"
	"madang/internal/rpc"
	"madang/internal/store"
	"madang/subgraphs/account/password"
)

// Schema is this subgraph's part of the API.
//
//go:embed schema.graphqls
var Schema string

// Consumers is the events that it handles.
var Consumers = host.Consumers[*Service]{
	host.On(event.UserChanged, (*Service).cacheUser),
}

// Settings is what the operator chooses.
type Settings struct {
	SiteName string
	TimeZone *time.Location
	// AdminPassword is for the user that the first start creates. If it is empty, that user gets a
	// random one, and RevealPassword is called with it.
	AdminPassword  string
	RevealPassword func(handle, password string)

	Mail mail.Settings
	// MailboxRate limits the reset links, and apart from those the confirmations, that one mailbox is sent.
	MailboxRate Rate
}

// Service holds the use cases.
type Service struct {
	db        *store.Store[*accountdb.Client]
	profiles  *cache.Part[ids.ID, event.User]
	passwords *password.Hasher
	now       clock.Clock
	log       *slog.Logger
	peers     *rpc.Client
	bus       *stream.Bus
	scrub     func(context.Context) error
	exports   *semaphore.Weighted

	// mail is nil if the site sends none.
	mail        *mail.Sender
	mailboxRate Rate
	emailReads  coalesce.Reads[ids.ID, *string]

	defaultName, timeZone string
	choiceReads           coalesce.Reads[struct{}, *choices]
	lastChoices           atomic.Pointer[choices]
}

type transaction = store.Tx[*accountdb.Client]

// New starts the service.
func New(ctx context.Context, h *host.Host, settings Settings) (*Service, error) {
	sender, err := mail.New(settings.Mail)
	if err != nil {
		return nil, err
	}
	s := &Service{
		db:          store.New(h.Database, accountdb.Connect),
		passwords:   password.NewHasher(),
		now:         h.Now,
		log:         h.Log,
		peers:       h.Peers,
		bus:         h.Bus,
		scrub:       h.Scrub,
		exports:     semaphore.NewWeighted(exportsAtOnce),
		mail:        sender,
		mailboxRate: settings.MailboxRate,
		defaultName: settings.SiteName,
		timeZone:    settings.TimeZone.String(),
	}
	s.choiceReads = coalesce.NewReads(s.readChoices)
	s.emailReads = coalesce.NewReads(s.loadEmails)
	s.lastChoices.Store(&choices{})
	if _, err := s.currentChoices(ctx); err != nil {
		return nil, err
	}
	users := cache.NewTable(h.Cache, "user", ids.ID.String)
	s.profiles = cache.NewPart(users, "profile", func(u *event.User) int { return u.Version }, s.loadProfiles)
	call.Identify.Serve(h.Calls, coalesce.NewReads(s.findHolders).Do)
	call.UserExists.Serve(h.Calls, s.userExists)
	call.Logo.Serve(h.Calls, s.currentLogo)
	call.ResetPassword.Serve(h.Calls, s.resetPassword)
	call.AssignRole.Serve(h.Calls, s.assignRole)
	call.SetBan.Serve(h.Calls, s.setBan)
	call.LoadUsers.Serve(h.Calls, s.loadUsers)
	call.LoadRecipients.Serve(h.Calls, s.loadRecipients)
	call.FindHandles.Serve(h.Calls, s.findHandles)
	call.CountNewUsers.Serve(h.Calls, s.countNewUsers)
	call.Screen.Serve(h.Calls, s.screen)
	call.EndProbation.Serve(h.Calls, s.endProbation)
	call.IsUnused(h.Name).Serve(h.Calls, s.isUnused)
	h.Routes.HandleFunc(ExportRoute.Pattern, s.serveExport)
	Consumers.Start(h, s)
	h.Workers.Go(s.followErasures)
	h.Workers.Every(time.Hour, "sweep expired sessions", s.sweepSessions)
	h.Workers.Every(time.Hour, "sweep expired invites", s.sweepInvites)
	h.Workers.Every(time.Hour, "sweep expired links", s.sweepLinks)
	h.Workers.Every(time.Hour, "sweep mailboxes' allowances", s.sweepAllowances)
	if sender != nil {
		h.Workers.Every(letterPoll, "send mail", s.sendLetter)
	}
	s.declareChecks(h)
	return s, s.createFirstAdmin(ctx, settings)
}

// Now is the site's time, by which bans end.
func (s *Service) Now() time.Time { return s.now() }
