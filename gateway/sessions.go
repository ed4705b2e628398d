package gateway

import (
	"context"
	"crypto/sha256"
	"sync"
	"time"

	"github.com/hashicorp/golang-lru/v2/simplelru"

	"madang/contract/viewer"
	"madang/internal/fault"
)

const (
	cachedSessions  = 10_000
	sessionLifetime = time.Second
	identifyTimeout = 10 * time.Second
)

// sessions says who holds a token, and remembers it for a moment.
type sessions struct {
	identify func(ctx context.Context, token string) (viewer.Viewer, error)

	mu sync.Mutex
	// known is keyed by hash, so that a client does not choose the size of an entry.
	known *simplelru.LRU[[sha256.Size]byte, sighting]
}

// sighting is what was true of a token at some time after asked.
type sighting struct {
	viewer    viewer.Viewer
	asked     time.Time
	forgotten bool
}

func newSessions(identify func(context.Context, string) (viewer.Viewer, error)) (*sessions, error) {
	known, err := simplelru.NewLRU[[sha256.Size]byte, sighting](cachedSessions, nil)
	return &sessions{identify: identify, known: known}, err
}

// current asks afresh.
func (s *sessions) current(ctx context.Context, token string) (viewer.Viewer, error) {
	if token == "" {
		return viewer.Viewer{}, nil
	}
	ctx, cancel := context.WithTimeout(ctx, identifyTimeout)
	defer cancel()
	v, err := s.identify(ctx, token)
	if err != nil {
		return viewer.Viewer{}, fault.Outage("sign-in", err)
	}
	noteHolder(ctx, v)
	return v, nil
}

// recent may answer with what was true a second ago.
func (s *sessions) recent(ctx context.Context, token string) (viewer.Viewer, error) {
	if token == "" {
		return viewer.Viewer{}, nil
	}
	hash, now := sha256.Sum256([]byte(token)), time.Now()
	s.mu.Lock()
	seen, ok := s.known.Get(hash)
	s.mu.Unlock()
	if ok && !seen.forgotten && now.Sub(seen.asked) < sessionLifetime {
		noteHolder(ctx, seen.viewer)
		return seen.viewer, nil
	}
	v, err := s.current(ctx, token)
	if err == nil {
		s.record(hash, sighting{viewer: v, asked: now})
	}
	return v, err
}

// forget makes the token's next query ask afresh. It leaves a marker instead of a gap, or a slow
// answer from before a sign-out could bring the session back.
func (s *sessions) forget(token string) {
	if token != "" {
		s.record(sha256.Sum256([]byte(token)), sighting{asked: time.Now(), forgotten: true})
	}
}

func (s *sessions) record(hash [sha256.Size]byte, latest sighting) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if seen, ok := s.known.Peek(hash); !ok || latest.forgotten || latest.asked.After(seen.asked) {
		s.known.Add(hash, latest)
	}
}
