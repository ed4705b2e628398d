package cache

import "context"

// Backend is where a site's cached data lives: in Redis, or in this process's memory. Its methods are
// safe for concurrent use, and each is atomic for a key.
//
// A method that takes several keys makes one round trip, and returns a result for each key even if it
// fails. One node of a cluster may be down while the others answer, and a key that could not be read
// looks absent.
type Backend struct {
	Entries Entries
	Windows Windows
	Views   Views
	Stamps  Stamps
	// Rates is nil if no other process can reach the backend, as there is then nobody to share with.
	Rates  Rates
	Server Server
	// IsCluster means that some keys can be out of reach while others are not.
	IsCluster bool
}

// Server is a backend as a whole.
type Server interface {
	// Ping fails unless the backend takes writes.
	Ping(ctx context.Context, namespace string) error
	// Clear deletes every key that starts with the namespace and a colon.
	Clear(ctx context.Context, namespace string) error
	// ConnectionsInUse counts those to the busiest node.
	ConnectionsInUse(ctx context.Context) int
	Close() error
}

// Claim is the result of trying a key's lock, and then reading the key. A lock holds its owner's token
// until it is released, or for LockTTL.
type Claim[T any] struct {
	Won  bool
	Held T
}
