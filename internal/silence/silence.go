// Package silence stops the waiting for a store that has gone silent. A store that refuses connections
// fails each request at once, but a silent one would cost each a timeout, and hold up all behind it.
package silence

import (
	"context"
	"errors"
	"os"
	"sync/atomic"
	"time"
)

const (
	timeoutsToOpen = 5
	// A shorter timeout says more about the caller's deadline than about the store.
	shortestTimeout = 500 * time.Millisecond
	trialInterval   = time.Second
)

// ErrSilent is the answer in the store's stead.
var ErrSilent = errors.New("it has stopped answering")

// Breaker opens after several timeouts in a row. It then lets one request through each second, however
// long the last is taking, and closes when any has an answer.
type Breaker struct {
	timeouts atomic.Int32
	// trialAt is in Unix nanoseconds.
	trialAt atomic.Int64
}

// Do makes a request, unless the breaker is open.
func (b *Breaker) Do(request func() error) error {
	began := time.Now()
	if b.timeouts.Load() >= timeoutsToOpen {
		last := b.trialAt.Load()
		if began.Sub(time.Unix(0, last)).Abs() < trialInterval || !b.trialAt.CompareAndSwap(last, began.UnixNano()) {
			return ErrSilent
		}
	}
	err := request()
	switch {
	case errors.Is(err, context.DeadlineExceeded) || errors.Is(err, os.ErrDeadlineExceeded):
		if time.Since(began) >= shortestTimeout {
			b.timeouts.Add(1)
		}
	case !errors.Is(err, context.Canceled):
		b.timeouts.Store(0)
	}
	return err
}
