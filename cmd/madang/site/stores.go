package site

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"strings"

	"github.com/nats-io/nats.go"
	"github.com/redis/go-redis/v9"

	"madang/graph"
	"madang/internal/cache"
	"madang/internal/embedded"
	"madang/internal/stream"
)

func (s Settings) redisOf(service string) string { return cmp.Or(s.RedisFor[service], s.Redis) }

func (s *Site) connectStores(ctx context.Context) error {
	if s.share.needsFolder(s.settings) {
		folder, err := embedded.HoldFolder(s.settings.Data)
		if err != nil {
			return err
		}
		s.onClose(folder.Close)
	}
	for _, service := range s.share.services() {
		if err := s.connectRedis(ctx, s.settings.redisOf(service)); err != nil {
			return fmt.Errorf("cannot use Redis: %w", withoutURL(err))
		}
	}
	s.Redis = s.redis[s.settings.Redis]
	if len(s.share.local) == 0 {
		return nil
	}
	if err := s.connectBroker(ctx); err != nil {
		return fmt.Errorf("cannot use NATS: %w", withoutURL(err))
	}
	return nil
}

// cacheOf is a service's share of its Redis.
func (s *Site) cacheOf(service string) *cache.Store {
	return cache.NewStore(s.redis[s.settings.redisOf(service)], s.settings.Namespace+":"+service, s.env.Now)
}

func (s *Site) connectRedis(ctx context.Context, address string) error {
	if s.redis[address] != nil {
		return nil
	}
	options, otherNodes, err := s.locateRedis(address)
	if err != nil {
		return err
	}
	options.PoolSize = cmp.Or(options.PoolSize, s.settings.RedisConnections)
	options.ReadTimeout = cmp.Or(options.ReadTimeout, s.settings.RedisTimeout)
	if err := s.settings.secure(options.TLSConfig); err != nil {
		return err
	}
	client, err := cache.Connect(ctx, options, otherNodes...)
	if err != nil {
		return err
	}
	s.onClose(client.Close)
	if s.redis[address] = client; s.env.RedisHook != nil {
		client.AddHook(s.env.RedisHook)
	}
	return nil
}

func (s *Site) locateRedis(address string) (options *redis.Options, otherNodes []string, err error) {
	if address != "" {
		return cache.ParseURL(address)
	}
	server, err := embedded.StartRedis(s.env.Log)
	if err != nil {
		return nil, nil, err
	}
	s.onClose(server.Close)
	return server.Options(), nil, nil
}

func (s *Site) connectBroker(ctx context.Context) (err error) {
	options := []nats.Option{nats.Timeout(s.settings.NATSTimeout)}
	if strings.Contains(s.settings.NATS, "tls://") {
		certificates := &tls.Config{MinVersion: tls.VersionTLS12}
		if err := s.settings.secure(certificates); err != nil {
			return err
		}
		options = append(options, nats.Secure(certificates))
	}
	if s.settings.NATSCredentials != "" {
		options = append(options, nats.UserCredentials(s.settings.NATSCredentials))
	}
	if s.settings.NATS == "" {
		server, err := embedded.StartNATS(filepath.Join(s.settings.Data, "events"))
		if err != nil {
			return err
		}
		s.onClose(server.Close)
		options = []nats.Option{server.Option()}
	}
	broker := stream.Broker{URL: s.settings.NATS, Replicas: s.settings.NATSReplicas, Timeout: s.settings.NATSTimeout}
	if s.Bus, err = stream.Connect(ctx, broker, s.settings.Namespace, topologyOf(s.share.all), s.env.Log, options...); err == nil {
		s.onStop(s.Bus.Close)
	}
	return err
}

func topologyOf(subgraphs []graph.Subgraph) stream.Topology {
	topology := stream.Topology{}
	for _, subgraph := range subgraphs {
		for _, topic := range subgraph.Consumes {
			topology[topic] = append(topology[topic], subgraph.Name)
		}
	}
	return topology
}

// withoutURL keeps a malformed URL, and the password in it, out of an error.
func withoutURL(err error) error {
	if malformed, ok := errors.AsType[*url.Error](err); ok {
		return fmt.Errorf("the URL is malformed: %w", malformed.Err)
	}
	return err
}
