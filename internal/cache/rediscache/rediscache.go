// Package rediscache is the cache's backend on a Redis server or cluster. What must be atomic is a Lua
// script, and what takes several keys is a pipeline.
//
// It is the only package of the program that names go-redis's types. They are slow to compile in every
// package that can reach them, so Connect hides them behind the cache's interfaces.
package rediscache

import (
	"github.com/redis/go-redis/v9"

	"madang/internal/cache"
)

// New makes a backend on a client from Dial. Closing the backend closes the client.
func New(client redis.UniversalClient) *cache.Backend {
	s := server{client: client}
	if single, ok := client.(*redis.Client); ok {
		s.shared = newSharedReads(single)
	}
	return &cache.Backend{Entries: entries{s}, Windows: windows{s}, Views: views{s}, Stamps: stamps{s}, Rates: newRates(s), Server: s, IsCluster: s.shared == nil}
}

// server implements cache.Server, and sends the commands of the other interfaces.
type server struct {
	client redis.UniversalClient
	// shared is nil on a cluster.
	shared *sharedReads
}

func (s server) Close() error { return s.client.Close() }
