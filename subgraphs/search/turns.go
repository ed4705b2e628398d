package search

import (
	"context"
	"time"

	"madang/internal/fault"
)

// waitingPerTurn is small, because a search that waits holds one of the gateway's places.
const waitingPerTurn = 4

var errBusy = fault.Busy("--max-searches", "too many searches are running", time.Second)

// turns bounds the searches that run at once, so that they leave time for everything else.
type turns struct{ running, admitted chan struct{} }

func newTurns(atOnce int) *turns {
	return &turns{running: make(chan struct{}, atOnce), admitted: make(chan struct{}, atOnce*(1+waitingPerTurn))}
}

// take waits for a turn. Unless it fails, the caller must give that back.
func (t *turns) take(ctx context.Context) error {
	select {
	case t.admitted <- struct{}{}:
	default:
		return errBusy
	}
	select {
	case t.running <- struct{}{}:
		return nil
	case <-ctx.Done():
		<-t.admitted
		return errBusy
	}
}

func (t *turns) giveBack() {
	<-t.running
	<-t.admitted
}
