package read

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"madang/contract/event"
	"madang/graph"
	"madang/internal/batch"
	"madang/internal/events/live"
	"madang/internal/events/stream"
	"madang/internal/panics"
)

const (
	// messageGap merges a burst into four messages a second.
	messageGap = 250 * time.Millisecond
	// An article is read again without an announcement, in case one was lost: soon during an
	// outage, and seldom otherwise.
	recheckInOutage = time.Second
	recheck         = 30 * time.Second
)

type countsFeed = live.Feed[event.ArticleRef, *Counts]

// liveCounts feeds the subscribers of this process. An announcement only makes an article due; one
// loop then reads the due articles in batches, so the cost does not depend on who is listening.
type liveCounts struct {
	hub  *live.Hub[event.ArticleRef, *Counts]
	bus  *stream.Bus
	log  *slog.Logger
	read func(context.Context, []event.ArticleRef) []batch.Result[Counts]
	wake chan struct{}

	mu           sync.Mutex
	watched, due map[*watch]struct{}
}

// watch is one article that has subscribers.
type watch struct {
	feed  *countsFeed
	timer *time.Timer
	// announced means that a read is coming which will see every change announced so far.
	announced bool
	readAt    time.Time
	// sent belongs to the loop alone.
	sent *Counts
}

func newLiveCounts(bus *stream.Bus, log *slog.Logger, read func(context.Context, []event.ArticleRef) []batch.Result[Counts]) *liveCounts {
	l := &liveCounts{bus: bus, log: log, read: read, wake: make(chan struct{}, 1), watched: map[*watch]struct{}{}, due: map[*watch]struct{}{}}
	l.hub = live.NewHub(l.watch)
	return l
}

func (l *liveCounts) watch(feed *countsFeed) (stop func(), err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	w := &watch{feed: feed, announced: true}
	unlisten, err := l.bus.Listen(event.CountsChanged, feed.Key.ID, func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		w.announce()
	})
	if err != nil {
		return nil, err
	}
	w.timer, l.watched[w] = time.AfterFunc(0, func() { l.makeDue(w) }), struct{}{}
	return func() {
		unlisten()
		l.mu.Lock()
		defer l.mu.Unlock()
		w.timer.Stop()
		w.announced = true // Nothing sets the timer again.
		delete(l.watched, w)
		delete(l.due, w)
	}, nil
}

func (w *watch) announce() {
	if !w.announced {
		w.announced = true
		w.timer.Reset(0)
	}
}

func (l *liveCounts) makeDue(w *watch) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if _, ok := l.watched[w]; ok {
		l.due[w] = struct{}{}
	}
	select {
	case l.wake <- struct{}{}:
	default:
	}
}

func (l *liveCounts) run(ctx context.Context) {
	// Without the broker no announcement comes, and the articles are polled.
	if stop, err := l.bus.Listen(event.SightChanged, 0, l.announceAll); err == nil {
		defer stop()
	}
	for interrupted := l.bus.Interrupted(); ; {
		select {
		case <-ctx.Done():
			return
		case <-interrupted:
			interrupted = l.bus.Interrupted()
			l.announceAll()
		case <-l.wake:
			for due := l.takeDue(); len(due) > 0 && ctx.Err() == nil; due = l.takeDue() {
				l.refreshOrEnd(ctx, due)
			}
		}
	}
}

func (l *liveCounts) announceAll() {
	l.mu.Lock()
	defer l.mu.Unlock()
	for w := range l.watched {
		w.announce()
	}
}

func (l *liveCounts) recheckAll(context.Context) (more bool, err error) {
	l.announceAll()
	return false, nil
}

func (l *liveCounts) takeDue() (due []*watch) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for w := range l.due {
		delete(l.due, w)
		if wait := messageGap - time.Since(w.readAt); wait > 0 {
			w.announced = true
			w.timer.Reset(wait)
			continue
		}
		w.announced = false
		if due = append(due, w); len(due) == graph.MaxPageSize {
			break
		}
	}
	return due
}

// refreshOrEnd tells the subscribers of a panic. They would otherwise wait for counts that never come.
func (l *liveCounts) refreshOrEnd(ctx context.Context, due []*watch) {
	if err := panics.Log(ctx, l.log, "read live counts", func() { l.refresh(ctx, due) }); err != nil {
		for _, w := range due {
			w.feed.End(err)
		}
	}
}

func (l *liveCounts) refresh(ctx context.Context, due []*watch) {
	// The broker must know of a new listener before its first read, or a change between them is lost.
	listening := l.bus.Sync(ctx) == nil
	results := l.read(ctx, batch.Map(due, func(w *watch) event.ArticleRef { return w.feed.Key }))
	for i, w := range due {
		counts, err := results[i].Unpack()
		switch {
		case err != nil:
			w.feed.End(err)
		case counts.Deleted:
			w.feed.Send(counts) // Every subscriber leaves at this.
		default:
			if !counts.same(w.sent) {
				w.sent = counts
				w.feed.Set(counts)
			}
			l.rest(w, listening && counts.complete())
		}
	}
}

func (l *liveCounts) rest(w *watch, healthy bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if w.readAt = time.Now(); !healthy && !w.announced {
		w.timer.Reset(recheckInOutage)
	}
}
