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

// run calls serve, and interrupt as well if the gateway closes meanwhile. It reports false, having
// called neither, if the gateway is closed already.
func (s *streams) run(serve, interrupt func()) bool {
	s.mu.Lock()
	if s.closing.Err() != nil {
		s.mu.Unlock()
		return false
	}
	s.open.Add(1)
	s.mu.Unlock()

	defer s.open.Done()
	defer context.AfterFunc(s.closing, interrupt)()
	serve()
	return true
}

func (s *streams) close() {
	s.mu.Lock()
	s.cancel()
	s.mu.Unlock()
	s.open.Wait()
}
