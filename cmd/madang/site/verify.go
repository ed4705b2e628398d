package site

import (
	"context"
	"time"

	"madang/internal/admin/archive"
	"madang/internal/admin/verify"
	"madang/internal/worker"
)

const (
	drainTimeout = 2 * time.Minute
	drainPoll    = 50 * time.Millisecond
)

// Verify runs every subgraph's checks, and notes each difference. With repair, it mends each first. It then notes
// the references that lead nowhere, which nothing mends.
func (s *Site) Verify(ctx context.Context, repair bool, note func(verify.Note)) error {
	options := verify.Options{Repair: repair, Note: note, Settled: s.isSettled}
	if err := s.repairer.Verify(ctx, options); err != nil {
		return err
	}
	return verify.Report(ctx, archive.ReferenceChecks(s.parts()), options)
}

// stoppedSite is a site that was opened for one command.
type stoppedSite struct{ *Site }

// Verify lets the events that were pending be handled first, and those of its repairs afterwards.
func (s stoppedSite) Verify(ctx context.Context, repair bool, note func(verify.Note)) error {
	s.drain(ctx)
	err := s.Site.Verify(ctx, repair, note)
	if repair && err == nil {
		s.drain(ctx)
	}
	return err
}

func (s stoppedSite) drain(ctx context.Context) {
	if s.idle {
		return // The events are other processes' to handle.
	}
	ctx, cancel := context.WithTimeout(ctx, drainTimeout)
	defer cancel()
	for !s.isSettled(ctx) {
		if !worker.Sleep(ctx, drainPoll) {
			return
		}
	}
}

// isSettled reports whether no event waits in an outbox or in the broker.
func (s *Site) isSettled(ctx context.Context) bool {
	// Twice, since handling one event may emit another.
	for range 2 {
		for _, h := range s.hosts {
			if h.Database == nil {
				continue
			}
			if waiting, _, err := h.Database.Unpublished(ctx); waiting > 0 || err != nil {
				return false
			}
		}
		if backlog, err := s.Bus.Backlog(ctx); backlog > 0 || err != nil {
			return false
		}
	}
	return true
}
