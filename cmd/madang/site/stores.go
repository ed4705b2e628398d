package site

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"

	"madang/internal/budget"
	"madang/internal/cache"
	"madang/internal/cache/memorycache"
	"madang/internal/cache/rediscache"
	"madang/internal/embedded"
)

// redisOf is the URL of a service's Redis. It is empty if the service's cache is in memory.
func (s Settings) redisOf(service string) string { return cmp.Or(s.RedisFor[service], s.Redis) }

func (s *Site) connectStores(ctx context.Context) (err error) {
	if s.share.needsFolder(s.settings) {
		if s.folder, err = s.settings.holdFolder(ctx, s.share); err != nil {
			return err
		}
		s.onClose(s.folder.Close)
		embedded.MakePrivate(s.settings.eventsFolder())
	}
	if !s.isCommand {
		if err := s.settings.checkUpgrade(ctx, s.share); err != nil {
			return err
		}
	}
	for _, service := range s.share.services() {
		if err := s.connectCache(ctx, s.settings.redisOf(service)); err != nil {
			return fmt.Errorf("cannot use Redis: %w", withoutURL(err))
		}
	}
	if len(s.share.local) == 0 {
		return nil
	}
	if err := s.connectBroker(ctx); err != nil {
		return fmt.Errorf("cannot use NATS: %w", withoutURL(err))
	}
	return nil
}

// cacheOf is a service's share of its cache.
func (s *Site) cacheOf(service string) *cache.Store {
	return cache.NewStore(s.caches[s.settings.redisOf(service)], s.settings.Namespace+":"+service, s.env.Now)
}

func (s *Site) connectCache(ctx context.Context, redisURL string) error {
	if s.caches[redisURL] != nil {
		return nil
	}
	backend, err := s.settings.openCache(ctx, redisURL)
	if err != nil {
		return err
	}
	s.onClose(backend.Server.Close)
	if s.env.WrapCache != nil {
		backend = s.env.WrapCache(backend)
	}
	s.caches[redisURL] = backend
	return nil
}

func (s Settings) openCache(ctx context.Context, redisURL string) (*cache.Backend, error) {
	if redisURL == "" {
		return memorycache.New(s.CacheMB * budget.MiB)
	}
	return rediscache.Connect(ctx, rediscache.Config{URL: redisURL, PoolSize: s.RedisConnections, Timeout: s.RedisTimeout, Secure: s.secure})
}

// withoutURL keeps a malformed URL, and the password in it, out of an error.
func withoutURL(err error) error {
	if malformed, ok := errors.AsType[*url.Error](err); ok {
		return fmt.Errorf("the URL is malformed: %w", malformed.Err)
	}
	return err
}
