// Package media owns uploaded images, and knows what uses each.
//
// No other subgraph asks it before a write, since an address says by itself whose image it is (package upload).
// It learns of uses from their events, and keeps them as derived data. Who may see an image is not stored: the
// owners of its uses are asked when it is requested.
//
// Events may be late or lost, and an erased file is gone for good. So the sweep never trusts the stored uses. It
// first reads everything that could use the image: its uploader's posts and profile, and the site's logo.
package media

import (
	"context"
	_ "embed" // for the schema
	"fmt"
	"log/slog"

	"madang/contract/call"
	"madang/contract/event"
	"madang/contract/upload"
	"madang/ent/mediadb"
	"madang/internal/clock"
	"madang/internal/coalesce"
	"madang/internal/host"
	"madang/internal/ids"
	"madang/internal/lru"
	"madang/internal/rpc"
	"madang/internal/store"
	"madang/subgraphs/media/files"
	"madang/subgraphs/media/picture"
)

// Schema is this subgraph's part of the API.
//
//go:embed schema.graphqls
var Schema string

// Consumers is the events that it handles.
var Consumers = host.Consumers[*Service]{
	host.On(event.ArticleChanged, (*Service).followArticle),
	host.On(event.ThreadChanged, (*Service).followThread),
	host.On(event.UserChanged, (*Service).followUser),
	host.On(event.LogoChanged, (*Service).followLogo),
	host.On(event.AccountDeleted, (*Service).followDeletion),
}

// Service holds the use cases.
type Service struct {
	db    *store.Store[*mediadb.Client]
	peers *rpc.Client
	log   *slog.Logger
	now   clock.Clock
	// files is nil on a site that has no store for images.
	files     files.Store
	allowance int
	pictures  *picture.Processor
	spool     spool
	public    *lru.Cache[upload.Name, publicImage]
	// toDerive gathers the events that are being handled, to look them up together.
	toDerive *coalesce.Queue[struct{}, changed, struct{}]
	// sweeping belongs to the worker that erases.
	sweeping *sweep
}

type transaction = store.Tx[*mediadb.Client]

// New starts the service. It makes no request of the store, so a site starts while that is down.
func New(ctx context.Context, h *host.Host, settings Settings) (*Service, error) {
	s := &Service{
		db: store.New(h.Database, mediadb.Connect), peers: h.Peers, log: h.Log, now: h.Now, allowance: settings.DailyBytes,
		pictures: picture.NewProcessor(), spool: spool{byMember: map[ids.ID]int{}},
		public: lru.New[upload.Name, publicImage](publicCacheBytes),
	}
	var err error
	if s.files, err = settings.open(); err != nil {
		return nil, err
	}
	if s.files != nil {
		if err := requireSameStore(ctx, s.db.Read, s.files); err != nil {
			return nil, fmt.Errorf("cannot start media: %w", err)
		}
		h.Workers.AfterStop(s.files.Close)
		h.Workers.Every(sweepPoll, "erase unused images", s.sweepOnce)
		h.OtherStores["images"] = s.files.Ping
	}
	s.toDerive = coalesce.WithoutResults(s.deriveChanged).Paced()
	Consumers.Start(h, s)
	call.ListUploads.Serve(h.Calls, s.listUploads)
	call.ReadUpload.Serve(h.Calls, s.readUpload)
	s.declareChecks(h)
	return s, nil
}

// TakesUploads reports whether the site has a store for images.
func (s *Service) TakesUploads() bool { return s.files != nil }
