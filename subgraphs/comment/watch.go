package comment

import (
	"cmp"
	"context"
	"io"
	"time"

	"madang/contract/call"
	"madang/contract/event"
	"madang/contract/viewer"
	"madang/contract/visibility"
	"madang/internal/events/live"
	"madang/internal/events/stream"
	"madang/internal/fault"
	"madang/internal/ids"
)

const loadTimeout = 5 * time.Second

// errMissedChanges ends a subscription that may have missed an event. No later message would bring that
// comment, so the client has to read the thread again.
var errMissedChanges = fault.New(fault.Interrupted, "some comments may have been missed; subscribe and read the thread again")

// sentAs keeps subscribers from learning more of moderation than the thread shows.
var sentAs = map[event.ChangeKind]event.ChangeKind{event.Withheld: event.Deleted, event.Restored: event.Created, event.Disowned: event.Edited}

type feed = live.Feed[event.ArticleRef, *Change]

// Watch follows a thread for as long as the viewer sees its article.
func (s *Service) Watch(ctx context.Context, by viewer.Viewer, article event.ArticleRef) (*live.Subscription[*Change], error) {
	screen := func(change *Change) (*Change, live.Verdict) {
		switch {
		case change.article.Sight(by) == visibility.None:
			return nil, live.Leave
		case change.Ref.ID == 0:
			return nil, live.Skip
		}
		return change, live.Send
	}
	// Subscribe before checking that the article exists. In the other order, a delete between the two would
	// go unnoticed. If the check fails, the request's context ends, which unsubscribes.
	subscription, err := s.changes.Subscribe(ctx, screen, article)
	if err == nil {
		err = s.bus.Sync(ctx)
	}
	if err == nil {
		_, err = call.RequireArticle(ctx, call.CheckArticle.Via(s.peers), by, article)
	}
	return subscription, err
}

// watchThread is the one source for all of an article's subscribers in this process.
func (s *Service) watchThread(to *feed) (stop func(), err error) {
	return live.Relay[event.ThreadChange, int]{
		Bus: s.bus, Log: s.log, Missed: errMissedChanges,
		Watch:  func(seen func(event.ThreadChange)) (func(), error) { return s.listen(to.Key.ID, seen) },
		ID:     func(change event.ThreadChange) int { return change.Comments.Version },
		Handle: func(ctx context.Context, change event.ThreadChange) error { return s.send(ctx, change, to) },
	}.Start(to.End)
}

// listen gives an empty change whenever the article's readers may have changed.
func (s *Service) listen(article ids.ID, seen func(event.ThreadChange)) (func(), error) {
	lookAgain := func() { seen(event.ThreadChange{}) }
	stopChanges, badChanges := stream.Watch(s.bus, event.ThreadChanged, article, seen)
	stopOne, badOne := s.bus.Listen(event.SightChanged, article, lookAgain)
	stopAll, badAll := s.bus.Listen(event.SightChanged, 0, lookAgain)
	stop := func() {
		for _, stop := range []func(){stopChanges, stopOne, stopAll} {
			if stop != nil {
				stop()
			}
		}
	}
	if err := cmp.Or(badChanges, badOne, badAll); err != nil {
		stop()
		return nil, err
	}
	return stop, nil
}

// send asks for the article's state with each change, so that a lost announcement leaks no comment.
func (s *Service) send(ctx context.Context, change event.ThreadChange, to *feed) error {
	if change.Closed {
		return io.EOF
	}
	ctx, cancel := context.WithTimeout(ctx, loadTimeout)
	defer cancel()
	ask := call.CheckArticle
	if len(change.Affected) == 0 {
		ask = call.CheckCachedArticle // A board's change comes to every watched thread at once.
	}
	article, err := ask.Do(ctx, s.peers, to.Key)
	if err != nil {
		return err
	}
	if len(change.Affected) == 0 || article.IsGone() {
		to.Send(&Change{article: article})
		return nil
	}
	for _, id := range change.Affected {
		loaded, err := s.loadChange(ctx, cmp.Or(sentAs[change.Kind], change.Kind), article, id)
		if err != nil {
			return err
		}
		to.Send(loaded)
	}
	return nil
}
