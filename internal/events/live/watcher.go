package live

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"madang/internal/batch"
	"madang/internal/events/stream"
	"madang/internal/ids"
	"madang/internal/panics"
)

const (
	// messageGap merges a burst into four messages a second.
	messageGap = 250 * time.Millisecond
	// recheckInOutage is how soon a key is read again while announcements may be lost.
	recheckInOutage = time.Second
	keysPerRead     = 100
)

// State describes something of which subscribers want the present value, and not each change.
type State[K comparable, V any] struct {
	// Changed is announced about a key's ID when its value may have changed. Any of AllChanged, about zero,
	// is for every key.
	Changed    stream.Signal
	AllChanged []stream.Signal
	ID         func(K) ids.ID
	// Read answers with a value for each key, or with the error that ends its subscriptions.
	Read func(context.Context, []K) []batch.Result[V]
	Same func(a, b *V) bool
	// IsFinal and IsPartial are optional. Every subscriber must leave at a final value, and a partial one is
	// read again soon.
	IsFinal, IsPartial func(*V) bool
}

// Watcher feeds a State to the subscribers of this process. An announcement only makes a key due; one
// loop then reads the due keys in batches, so the cost does not depend on who is listening.
type Watcher[K comparable, V any] struct {
	*Hub[K, *V]
	state State[K, V]
	bus   *stream.Bus
	log   *slog.Logger
	wake  chan struct{}

	mu           sync.Mutex
	watched, due map[*watch[K, V]]struct{}
}

// watch is one key that has subscribers.
type watch[K comparable, V any] struct {
	feed  *Feed[K, *V]
	timer *time.Timer
	// announced means that a read is coming which will see every change announced so far.
	announced bool
	readAt    time.Time
	// sent belongs to the loop alone.
	sent *V
}

// NewWatcher makes a watcher, which needs Run.
func NewWatcher[K comparable, V any](bus *stream.Bus, log *slog.Logger, state State[K, V]) *Watcher[K, V] {
	l := &Watcher[K, V]{
		state: state, bus: bus, log: log, wake: make(chan struct{}, 1), watched: map[*watch[K, V]]struct{}{}, due: map[*watch[K, V]]struct{}{},
	}
	l.Hub = NewHub(l.watch)
	return l
}

func (l *Watcher[K, V]) watch(feed *Feed[K, *V]) (stop func(), err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	w := &watch[K, V]{feed: feed, announced: true}
	unlisten, err := l.bus.Listen(l.state.Changed, l.state.ID(feed.Key), func() {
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

func (w *watch[K, V]) announce() {
	if !w.announced {
		w.announced = true
		w.timer.Reset(0)
	}
}

func (l *Watcher[K, V]) makeDue(w *watch[K, V]) {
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

// Run is the loop.
func (l *Watcher[K, V]) Run(ctx context.Context) {
	// Without the broker no announcement comes, and the keys are polled.
	for _, signal := range l.state.AllChanged {
		if stop, err := l.bus.Listen(signal, 0, l.announceAll); err == nil {
			defer stop()
		}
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

func (l *Watcher[K, V]) announceAll() {
	l.mu.Lock()
	defer l.mu.Unlock()
	for w := range l.watched {
		w.announce()
	}
}

// RecheckAll reads every key again, in case an announcement was lost. It is a worker.Pass.
func (l *Watcher[K, V]) RecheckAll(context.Context) (more bool, err error) {
	l.announceAll()
	return false, nil
}

func (l *Watcher[K, V]) takeDue() (due []*watch[K, V]) {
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
		if due = append(due, w); len(due) == keysPerRead {
			break
		}
	}
	return due
}

// refreshOrEnd tells the subscribers of a panic. They would otherwise wait for values that never come.
func (l *Watcher[K, V]) refreshOrEnd(ctx context.Context, due []*watch[K, V]) {
	if err := panics.Log(ctx, l.log, "read for subscribers", func() { l.refresh(ctx, due) }); err != nil {
		for _, w := range due {
			w.feed.End(err)
		}
	}
}

func (l *Watcher[K, V]) refresh(ctx context.Context, due []*watch[K, V]) {
	// The broker must know of a new listener before its first read, or a change between them is lost.
	listening := l.bus.Sync(ctx) == nil
	results := l.state.Read(ctx, batch.Map(due, func(w *watch[K, V]) K { return w.feed.Key }))
	for i, w := range due {
		value, err := results[i].Unpack()
		switch {
		case err != nil:
			w.feed.End(err)
		case l.state.IsFinal != nil && l.state.IsFinal(value):
			w.feed.Send(value)
		default:
			if w.sent == nil || !l.state.Same(value, w.sent) {
				w.sent = value
				w.feed.Set(value)
			}
			l.rest(w, listening && (l.state.IsPartial == nil || !l.state.IsPartial(value)))
		}
	}
}

func (l *Watcher[K, V]) rest(w *watch[K, V], healthy bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if w.readAt = time.Now(); !healthy && !w.announced {
		w.timer.Reset(recheckInOutage)
	}
}
