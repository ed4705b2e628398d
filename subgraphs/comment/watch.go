package comment

import (
	"context"
	"time"

	"github.com/hashicorp/golang-lru/v2/simplelru"

	"madang/contract/call"
	"madang/contract/event"
	"madang/internal/events/live"
	"madang/internal/events/stream"
	"madang/internal/fault"
	"madang/internal/panics"
)

const (
	// maxPendingChanges bounds both the events that wait to be loaded and those remembered as seen.
	maxPendingChanges = 256
	loadTimeout       = 5 * time.Second
)

// errMissedChanges ends a subscription that may have missed an event. No later message would bring that
// comment, so the client has to read the thread again.
var errMissedChanges = fault.New(fault.Interrupted, "some comments may have been missed; subscribe and read the thread again")

type feed = live.Feed[event.ArticleRef, *Change]

// Watch follows a thread until its article is deleted.
func (s *Service) Watch(ctx context.Context, article event.ArticleRef) (*live.Subscription[*Change], error) {
	// Subscribe before checking that the article exists. In the other order, a delete between the two would
	// go unnoticed. If the check fails, the request's context ends, which unsubscribes.
	subscription, err := s.changes.Subscribe(ctx, article)
	if err == nil {
		err = s.bus.Sync(ctx)
	}
	if err == nil {
		_, err = call.RequireArticle(ctx, call.CheckArticle.Via(s.peers), article)
	}
	return subscription, err
}

// watchThread is the one source for all of an article's subscribers in this process.
func (s *Service) watchThread(to *feed) (stop func(), err error) {
	ctx, cancel := context.WithCancel(context.Background())
	interrupted, pending := s.bus.Interrupted(), make(chan event.ThreadChange, maxPendingChanges)
	unwatch, err := stream.Watch(s.bus, event.ThreadChanged, to.Key.ID, func(change event.ThreadChange) {
		select {
		case pending <- change:
		default:
			cancel()
		}
	})
	if err != nil {
		cancel()
		return nil, err
	}
	go func() {
		err := panics.Log(ctx, s.log, "forward comments", func() { to.End(s.forward(ctx, pending, interrupted, to)) })
		if err != nil {
			to.End(err)
		}
	}()
	return func() { unwatch(); cancel() }, nil
}

func (s *Service) forward(ctx context.Context, pending <-chan event.ThreadChange, interrupted <-chan struct{}, to *feed) error {
	seen, err := simplelru.NewLRU[int, struct{}](maxPendingChanges, nil)
	for err == nil {
		select {
		case <-ctx.Done():
			return errMissedChanges
		case <-interrupted:
			return errMissedChanges
		case change := <-pending:
			if change.Closed {
				return nil
			}
			// The relay may publish an event twice.
			if !seen.Contains(change.Comments.Version) {
				seen.Add(change.Comments.Version, struct{}{})
				err = s.send(ctx, change, to)
			}
		}
	}
	return err
}

func (s *Service) send(ctx context.Context, change event.ThreadChange, to *feed) error {
	ctx, cancel := context.WithTimeout(ctx, loadTimeout)
	defer cancel()
	for _, id := range change.Affected {
		loaded, err := s.loadChange(ctx, change.Kind, change.Article, id)
		if err != nil {
			return err
		}
		to.Send(loaded)
	}
	return nil
}
