package identity

import (
	"context"
	"crypto/rand"

	"madang/internal/cache"
)

const (
	eraStamp = "era"
	// firstEra lasts until something is first put in doubt.
	firstEra = "first"
)

// StartEra has every process of the site empty its caches and repair what it derives.
func (s *Site) StartEra(ctx context.Context, cause string) error {
	s.Log.Warn("caches will be emptied, and derived data repaired", "cause", cause)
	if _, err := Settle(ctx, s.Broker, eraStamp, firstEra); err != nil { // So that Set can lose only to another new era.
		return err
	}
	return Set(ctx, s.Broker, eraStamp, rand.Text())
}

// FollowEra learns the era, and empties the caches that were filled in an earlier one.
func (s *Site) FollowEra(ctx context.Context) error {
	era, err := s.Broker.Stamp(ctx, eraStamp)
	if err == nil && era == "" {
		// The broker is new, or has lost its storage under a running site.
		if err = s.tellRoster(ctx, s.Broker.witness()); err == nil {
			era, err = Settle(ctx, s.Broker, eraStamp, firstEra)
		}
	}
	if err != nil || era == firstEra {
		return err
	}
	for _, backend := range s.Caches.Backends {
		if err := s.Caches.enterEra(ctx, backend, era); err != nil {
			return err
		}
	}
	s.era.Store(&era)
	return nil
}

func (c Caches) enterEra(ctx context.Context, backend *cache.Backend, era string) error {
	held, err := backend.Stamps.Read(ctx, c.key())
	if held[eraStamp] == era || err != nil {
		return redisFailed(err)
	}
	if err := c.clear(ctx, backend, c.Copies); err != nil {
		return err
	}
	return redisFailed(backend.Stamps.Set(ctx, c.key(), eraStamp, era))
}

// Era names the era that this process last saw. It is empty while nothing was ever in doubt.
func (s *Site) Era() string {
	if era := s.era.Load(); era != nil {
		return *era
	}
	return ""
}

// Repair calls start if any of the databases has not been given a repair in this era. start must see to it
// that the repair outlives this process.
func (s *Site) Repair(ctx context.Context, start func(ctx context.Context, era string) error) error {
	era := s.Era()
	if era == "" {
		return nil
	}
	due := false
	for _, db := range s.Databases {
		repaired, err := db.Stamp(ctx, eraStamp)
		if err != nil {
			return err
		}
		due = due || repaired != era
	}
	if !due {
		return nil
	}
	if err := start(ctx, era); err != nil {
		return err
	}
	for _, db := range s.Databases {
		if err := Set(ctx, db, eraStamp, era); err != nil {
			return err
		}
	}
	return nil
}
