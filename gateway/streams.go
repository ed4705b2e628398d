package gateway

import (
	"context"
	"sync"

	"madang/internal/fault"
)

var errClosing = fault.New(fault.Interrupted, "the server is shutting down; try again shortly")

// streams keeps track of the requests that never end by themselves.
type streams struct {
	closing context.Context
	cancel  context.CancelFunc

	// mu keeps a stream from joining open while close waits for it.
	mu   sync.Mutex
	open sync.WaitGroup
}

func newStreams() *streams {
	closing, cancel := context.WithCancel(context.Background())
	return &streams{closing: closing, cancel: cancel}
}

// enter counts a stream until leave is called, and calls interrupt if the gateway closes meanwhile. It
// reports false if the gateway is closed already.
func (s *streams) enter(interrupt func()) (leave func(), ok bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closing.Err() != nil {
		return nil, false
	}
	s.open.Add(1)
	stop := context.AfterFunc(s.closing, interrupt)
	return func() {
		stop()
		s.open.Done()
	}, true
}

func (s *streams) close() {
	s.mu.Lock()
	s.cancel()
	s.mu.Unlock()
	s.open.Wait()
}
