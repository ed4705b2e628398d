package live

import "sync"

// Subscription is one subscriber's messages. Reading them never blocks, so a subscriber needs no
// goroutine while there are none.
type Subscription[V any] struct {
	// room is how many messages may wait.
	room int

	mu sync.Mutex
	// backlog takes memory only while the subscriber is behind.
	backlog []V
	wake    func()
	closed  bool
	err     error
}

// Notify has wake called after each later message, and at the end. It must not block.
func (s *Subscription[V]) Notify(wake func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.wake = wake
}

// Idle reports that there is no message now, and that there may be more.
func (s *Subscription[V]) Idle() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(s.backlog) == 0 && !s.closed
}

// Take returns the oldest message, if there is one. If there is none although the subscription was not
// idle, all of its feeds have ended, or one has failed.
func (s *Subscription[V]) Take() (message V, ok bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.backlog) == 0 {
		return message, false
	}
	message = s.backlog[0]
	clear(s.backlog[:1])
	if s.backlog = s.backlog[1:]; len(s.backlog) == 0 {
		s.backlog = nil
	}
	return message, true
}

// Err says why the subscription has ended. It is nil until then, and after a normal end.
func (s *Subscription[V]) Err() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.err
}

// put reports false if the subscriber is too far behind.
func (s *Subscription[V]) put(message V) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.backlog) >= s.room {
		return false
	}
	s.backlog = append(s.backlog, message)
	s.wake()
	return true
}

func (s *Subscription[V]) close(err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.closed, s.err = true, err
	s.wake()
}
