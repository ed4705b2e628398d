// Package cache keeps copies that are cheap to read and cannot go wrong for long. A copy is fresh for a
// minute and kept for a day. One caller at a time refreshes it, and a newer version is never overwritten
// by an older one. The cache may be empty or down at any moment.
//
// These rules are written once, above a Backend. Package rediscache implements that on Redis, for sites
// of several processes, and package memorycache in plain memory, for the default mode. Only the wiring
// of a site imports either.
package cache

import (
	"net/url"
	"time"

	"madang/internal/clock"
)

const (
	// FreshFor is the logical TTL, and so the longest that a lost event shows.
	FreshFor = time.Minute
	// KeptFor is the physical TTL. Until then a stale copy can stand in for an origin that is down.
	KeptFor = 24 * time.Hour
)

// Store is one service's share of a backend.
type Store struct {
	*Backend
	prefix string
	now    clock.Clock
}

// NewStore keeps keys under prefix.
func NewStore(backend *Backend, prefix string, now clock.Clock) *Store {
	return &Store{Backend: backend, prefix: prefix, now: now}
}

// Key names a thing. The braces are a Redis hash tag, so that keys which extend this one share its
// cluster slot.
func (s *Store) Key(kind, id string) string {
	return s.prefix + ":" + kind + ":{" + url.QueryEscape(id) + "}"
}

// FreshUntil is the deadline to store with a copy that is fresh for d.
func (s *Store) FreshUntil(d time.Duration) int64 { return s.now().Add(d).UnixMilli() }

// StateOf judges a stored deadline. A copy without one was never confirmed by its origin.
func (s *Store) StateOf(freshUntil int64) State { return stateAt(s.now(), freshUntil) }

func stateAt(now time.Time, freshUntil int64) State {
	switch {
	case freshUntil == 0:
		return Cold
	case freshUntil <= now.UnixMilli():
		return Stale
	}
	return Fresh
}
