// Package site wires stores, subgraphs and the gateway into a running site. It is apart from main so
// that tests can start one.
package site

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"log/slog"
	"net/http"
	"slices"

	"github.com/redis/go-redis/v9"

	"madang/gateway"
	"madang/graph"
	"madang/internal/clock"
	"madang/internal/inprocess"
	"madang/internal/signing"
	"madang/internal/stream"
)

// Environment is what a site takes from its process. The fields after RevealPassword are optional.
type Environment struct {
	Log            *slog.Logger
	RevealPassword func(handle, password string)

	Now clock.Clock
	// WrapTransport stands between every caller and every subgraph.
	WrapTransport func(http.RoundTripper) http.RoundTripper
	RedisHook     redis.Hook
	ObserveSQL    func(subgraph, statement string)
}

// Site is a running site.
type Site struct {
	// Redis and Bus are the connections that all its subgraphs share.
	Redis *redis.Client
	Bus   *stream.Bus

	settings  Settings
	env       Environment
	key       signing.Key
	subgraphs *inprocess.Transport
	transport http.RoundTripper
	gateway   *gateway.Gateway
	public    http.Handler
	private   *http.ServeMux
	closers   []func() error
}

// Open connects the stores and starts everything but the listener.
func Open(ctx context.Context, settings Settings, env Environment) (*Site, error) {
	if err := settings.check(); err != nil {
		return nil, err
	}
	if env.Now == nil {
		env.Now = clock.System
	}
	s := &Site{settings: settings, env: env, key: signing.Key(cmp.Or(settings.Secret, rand.Text())), subgraphs: &inprocess.Transport{}, private: http.NewServeMux()}
	if s.transport = s.subgraphs; env.WrapTransport != nil {
		s.transport = env.WrapTransport(s.transport)
	}
	if err := s.start(ctx, Subgraphs(settings, env)); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

func (s *Site) start(ctx context.Context, subgraphs []graph.Subgraph) error {
	if err := s.connectStores(ctx, topologyOf(subgraphs)); err != nil {
		return err
	}
	for _, subgraph := range subgraphs {
		if err := s.startSubgraph(ctx, subgraph); err != nil {
			return err
		}
	}
	return s.startGateway(subgraphs)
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

func (s *Site) onClose(closer func() error) { s.closers = append(s.closers, closer) }

func (s *Site) onStop(stop func()) { s.onClose(func() error { stop(); return nil }) }

// Close stops everything, in the reverse of the order that it started in.
func (s *Site) Close() (err error) {
	for _, closer := range slices.Backward(s.closers) {
		err = errors.Join(err, closer())
	}
	s.closers = nil
	return err
}
