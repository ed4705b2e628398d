package search

import (
	"context"
	"crypto/rand"
	"strings"

	"madang/internal/fault"
)

// tenureStamp says where the site's events are indexed, and has a random word for the time since that last changed.
// An index that is used again has missed the events in between, although its ID is the same.
const tenureStamp = "search_tenure"

// tenure names the present one, and starts another if events have been going elsewhere.
func (s *Service) tenure(ctx context.Context) (string, error) {
	for {
		stamp, err := s.stamps.Stamp(ctx, tenureStamp)
		if err != nil {
			return "", err
		}
		if word, isOurs := strings.CutPrefix(stamp, s.place+" "); isOurs {
			return word, nil
		}
		if _, err := s.stamps.SwapStamp(ctx, tenureStamp, stamp, s.place+" "+rand.Text()); err != nil {
			return "", err
		}
	}
}

// claimEvents comes before this process takes its first event.
func (s *Service) claimEvents(ctx context.Context) error {
	if s.hasClaimed.Load() {
		return nil
	}
	if _, err := s.tenure(ctx); err != nil {
		return fault.Outage("the event broker", err)
	}
	s.hasClaimed.Store(true)
	return nil
}

func placeOf(settings Settings) string {
	switch {
	case settings.OpenSearch != "":
		return "opensearch"
	case settings.SearchFolder != "":
		return "folder"
	}
	return "nowhere"
}
