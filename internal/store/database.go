// Package store is how a subgraph uses its database: reads through its ent client, and writes that
// commit rows and events together.
package store

import (
	"context"

	"entgo.io/ent/dialect"

	"madang/ent/basedb"
	"madang/internal/clock"
	"madang/internal/events/handoff"
	"madang/internal/events/stream"
	"madang/internal/ids"
	"madang/internal/store/instance"
	"madang/internal/store/outbox"
	"madang/internal/store/sqldb"
	"madang/internal/worker"
)

// Database is a subgraph's open database, with this process's ID lease and outbox running on it.
type Database struct {
	sql        *sqldb.DB
	now        clock.Clock
	self       *instance.Instance
	outbox     *outbox.Outbox
	projectors handoff.Sender
}

type importerKey struct{}

// AsImporter lets Start use a database whose import is unfinished. It is for that import itself.
func AsImporter(ctx context.Context) context.Context {
	return context.WithValue(ctx, importerKey{}, true)
}

// IsImporter reports whether the context is from AsImporter.
func IsImporter(ctx context.Context) bool { return ctx.Value(importerKey{}) != nil }

// Start registers this process in the database, and runs its pings and its outbox among workers.
func Start(ctx context.Context, sql *sqldb.DB, bus *stream.Bus, projectors handoff.Sender, now clock.Clock, workers *worker.Group) (*Database, error) {
	reads, writes := basedb.Connect(sql.Driver()), basedb.Connect(sql.Autocommit())
	imported, err := instance.ReadImport(ctx, reads)
	if err != nil {
		return nil, err
	}
	if imported.Unfinished && !IsImporter(ctx) {
		return nil, instance.ErrUnfinishedImport
	}
	self, err := instance.Join(ctx, writes, now)
	if err != nil {
		return nil, err
	}
	workers.Every(instance.PingInterval, "ping", func(ctx context.Context) (bool, error) { return false, self.Ping(ctx) })
	return &Database{sql: sql, now: now, self: self, projectors: projectors, outbox: outbox.Start(workers, reads, writes, bus, self)}, nil
}

// Leave withdraws this process, once its workers have stopped.
func (db *Database) Leave(ctx context.Context) error { return db.self.Leave(ctx) }

// Store is a Database seen through a subgraph's ent client, C.
type Store[C any] struct {
	// Read is for queries outside a transaction.
	Read C
	// Autocommit is for single statements that make no ID and emit nothing.
	Autocommit C
	db         *Database
	connect    func(dialect.Driver) C
}

// New wraps a database in the ent client that connect makes.
func New[C any](db *Database, connect func(dialect.Driver) C) *Store[C] {
	return &Store[C]{Read: connect(db.sql.Driver()), Autocommit: connect(db.sql.Autocommit()), db: db, connect: connect}
}

// AllShards is what Together gives for every shard key of a database that has no shards.
const AllShards ids.ID = 0

// Together is the same for all shard keys whose writes can share a transaction.
func (s *Store[C]) Together(shard ids.ID) ids.ID {
	if s.db.sql.IsWhole() {
		return AllShards
	}
	return shard
}
