package read

import (
	"cmp"
	"context"
	"time"

	"madang/contract/call"
	"madang/contract/event"
	"madang/contract/viewer"
	"madang/contract/visibility"
	"madang/internal/batch"
	"madang/internal/events/live"
	"madang/internal/events/stream"
	"madang/internal/fault"
	"madang/internal/ids"
)

const loadTimeout = 5 * time.Second

var errMissedArticles = fault.New(fault.Interrupted, "some articles may have been missed; subscribe and read the list again")

// Appearance is a change that has put an article in a list.
type Appearance struct {
	article event.Article
	// before is nil for a new article, and readersBefore is those of the board that it was on.
	before        *event.Place
	readersBefore visibility.Audience
	// loaded is the article as it is now.
	loaded *Article
}

// isNewTo reports whether the change itself added the article to a board's list, or to the viewer's of the site.
func (a *Appearance) isNewTo(by viewer.Viewer, board ids.ID) bool {
	if board != 0 {
		return a.article.CurrentBoard() == board
	}
	return a.before == nil || visibility.Of(by, visibility.Post{Readers: a.readersBefore, State: a.before.State}) != visibility.Listed
}

// WatchCreated follows the articles that appear for the viewer: on one board, or on all if that is nil.
func (s *Service) WatchCreated(ctx context.Context, by viewer.Viewer, board *ids.ID) (*live.Subscription[*Appearance], error) {
	var on ids.ID
	if board != nil {
		found, err := s.Board(ctx, by, *board)
		if found == nil {
			return nil, cmp.Or(err, call.ErrNoBoard)
		}
		on = found.ID
	}
	subscription, err := s.created.Subscribe(ctx, func(a *Appearance) (*Appearance, live.Verdict) {
		if !a.loaded.Facts().IsListed(by, on) || !a.isNewTo(by, on) {
			return nil, live.Skip
		}
		return a, live.Send
	}, struct{}{})
	if err != nil {
		return nil, err
	}
	return subscription, s.bus.Sync(ctx)
}

// watchCreated is the one source for all of this process's subscribers.
func (s *Service) watchCreated(to *live.Feed[struct{}, *Appearance]) (stop func(), err error) {
	type revision struct {
		article ids.ID
		number  int
	}
	return live.Relay[Appearance, revision]{
		Bus: s.bus, Log: s.log, Missed: errMissedArticles,
		Watch: func(seen func(Appearance)) (func(), error) {
			return stream.WatchAll(s.bus, event.ArticleChanged, func(change event.ArticleChange) {
				if change.Article.State().IsListed() && (change.IsCreate() || change.Before != nil) {
					seen(Appearance{article: change.Article, before: change.Before})
				}
			})
		},
		ID: func(a Appearance) revision { return revision{a.article.ID, a.article.Revision()} },
		Handle: func(ctx context.Context, a Appearance) (err error) {
			ctx, cancel := context.WithTimeout(ctx, loadTimeout)
			defer cancel()
			if a.before != nil {
				left, err := s.settings.One(ctx, a.before.Board)
				if left == nil {
					return err
				}
				a.readersBefore = left.Readers
			}
			// The event may be here before the projection has it. If the cache is down, the owner answers.
			_, _ = s.summaries.Put(ctx, a.article.ArticleRef, &a.article)
			if a.loaded, err = s.allArticles(ctx, []event.ArticleRef{a.article.ArticleRef})[0].Unpack(); a.loaded != nil {
				to.Send(&a)
			}
			return err
		},
	}.Start(to.End)
}

// Appeared is a subscriber's own copy of a message's article. What it loads is charged to that subscriber,
// and is not kept while the message waits for slower ones.
func (s *Service) Appeared(a *Appearance) *Article {
	article, board := *a.loaded, *a.loaded.On
	board.counts, board.index = &lazy[event.Count]{load: func(ctx context.Context) []batch.Result[event.Count] {
		return s.articleCounts.Get(ctx, []ids.ID{board.ID})
	}}, 0
	article.On = &board
	s.makePage(&article)
	return &article
}
