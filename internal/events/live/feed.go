package live

import "slices"

// Feed is what a source sends one key's messages to. Once the last subscriber has left, it does nothing.
type Feed[K comparable, V any] struct {
	Key K

	hub         *Hub[K, V]
	stop        func()
	subscribers map[*subscriber[K, V]]struct{}
	snapshot    *V
}

// Send gives a message to the present subscribers.
func (f *Feed[K, V]) Send(message V) { f.broadcast(message, nil) }

// Set is Send for a message that describes the whole state. It is kept, and is the first message of each
// later subscriber.
func (f *Feed[K, V]) Set(state V) { f.broadcast(state, &state) }

func (f *Feed[K, V]) broadcast(message V, snapshot *V) {
	f.hub.mu.Lock()
	defer f.hub.mu.Unlock()
	f.snapshot = snapshot
	for s := range f.subscribers {
		s.deliver(f, message)
	}
}

// End stops the feed. An error also ends the other feeds of its subscribers, who must start over.
func (f *Feed[K, V]) End(err error) {
	f.hub.mu.Lock()
	defer f.hub.mu.Unlock()
	for s := range f.subscribers {
		f.remove(s)
		if err != nil || len(s.feeds) == 0 {
			s.end(err)
		}
	}
}

func (f *Feed[K, V]) add(s *subscriber[K, V]) {
	if _, repeated := f.subscribers[s]; repeated {
		return
	}
	s.feeds, f.subscribers[s] = append(s.feeds, f), struct{}{}
	if f.snapshot != nil {
		s.deliver(f, *f.snapshot)
	}
}

func (f *Feed[K, V]) remove(s *subscriber[K, V]) {
	s.feeds = slices.DeleteFunc(s.feeds, func(other *Feed[K, V]) bool { return other == f })
	delete(f.subscribers, s)
	if len(f.subscribers) == 0 {
		delete(f.hub.feeds, f.Key)
		f.stop()
	}
}
