// Package live fans messages out to subscribers. All who follow one key share one source, and a
// subscriber who cannot keep up is dropped, so that nobody waits for it.
package live

import (
	"context"
	"sync"
	"time"

	"madang/internal/fault"
)

const (
	// maxBacklog is how many messages a subscriber may be behind.
	maxBacklog = 256
	// maxFeeds bounds the sources, of which one subscription may start a hundred.
	maxFeeds = 20_000
)

var (
	errTooSlow = fault.New(fault.Interrupted, "the subscription fell too far behind; subscribe again")
	errFull    = fault.Busy("", "too many articles are being watched", 5*time.Second)
)

// Source starts feeding one key, and returns what stops it. It runs under the hub's lock, so it
// must not block, nor use the feed before it returns.
type Source[K comparable, V any] func(*Feed[K, V]) (stop func(), err error)

// Hub holds a feed for each key that has subscribers.
type Hub[K comparable, V any] struct {
	source Source[K, V]
	mu     sync.Mutex
	feeds  map[K]*Feed[K, V]
}

// NewHub makes a hub without subscribers.
func NewHub[K comparable, V any](source Source[K, V]) *Hub[K, V] {
	return &Hub[K, V]{source: source, feeds: map[K]*Feed[K, V]{}}
}

type subscriber[K comparable, V any] struct {
	Subscription[V]
	feeds  []*Feed[K, V]
	screen Screen[V]
	// joining is true until it has all of its feeds.
	joining, ended bool
}

// Screen fits the messages, which all subscribers share, to one of them. It runs under the hub's lock, and
// must not block.
type Screen[V any] func(V) (V, Verdict)

// Verdict is what becomes of a message, and of the subscriber's place on its feed.
type Verdict int

// The verdicts.
const (
	Send Verdict = iota
	Skip
	SendAndLeave
	Leave
)

// Subscribe follows the keys until the context ends.
func (h *Hub[K, V]) Subscribe(ctx context.Context, screen Screen[V], keys ...K) (*Subscription[V], error) {
	// Each key may send its current state at once, before the subscriber can read.
	s := &subscriber[K, V]{screen: screen, joining: true}
	s.room, s.wake = maxBacklog+len(keys), func() {}
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, key := range keys {
		feed, err := h.feed(key)
		if err != nil {
			s.end(err)
			return nil, err
		}
		feed.add(s)
	}
	s.joining = false
	if len(s.feeds) == 0 {
		s.end(nil)
	}
	context.AfterFunc(ctx, func() {
		h.mu.Lock()
		defer h.mu.Unlock()
		s.end(nil)
	})
	return &s.Subscription, nil
}

func (h *Hub[K, V]) feed(key K) (feed *Feed[K, V], err error) {
	if feed = h.feeds[key]; feed != nil {
		return feed, nil
	}
	if len(h.feeds) >= maxFeeds {
		return nil, errFull
	}
	feed = &Feed[K, V]{Key: key, hub: h, subscribers: map[*subscriber[K, V]]struct{}{}}
	if feed.stop, err = h.source(feed); err != nil {
		return nil, err
	}
	h.feeds[key] = feed
	return feed, nil
}

func (s *subscriber[K, V]) deliver(from *Feed[K, V], shared V) {
	if s.ended {
		return
	}
	message, verdict := s.screen(shared)
	if (verdict == Send || verdict == SendAndLeave) && !s.put(message) {
		s.end(errTooSlow)
		return
	}
	if verdict == SendAndLeave || verdict == Leave {
		from.remove(s)
		if len(s.feeds) == 0 && !s.joining {
			s.end(nil)
		}
	}
}

func (s *subscriber[K, V]) end(err error) {
	if s.ended {
		return
	}
	s.ended = true
	s.close(err)
	for len(s.feeds) > 0 {
		s.feeds[0].remove(s)
	}
}
