// Package cassandra keeps timeline rows in Apache Cassandra. docs/cassandra.md lists the tables.
//
// A row's bucket comes from the time in its article's ID. So a partition stops growing when its time has
// passed, a cursor says which bucket to start in, and a repeated write lands on the same row. An index of
// the buckets makes an empty stretch free: a read is one query for the buckets in its range, and then one
// for each until the page is full. The index is written before the row, so a crash leaves at worst an
// empty bucket. A process remembers the last 100,000 entries of each index, so most writes are one insert.
//
// Nothing is deleted, because deletes and expired rows leave tombstones, and a read fails at 100,000 of
// them. A read stops where the retention ends. A TTL is what is left of the retention, so a backfill does
// not extend a row's life. A row that would outlive January 2038, the last expiry that Cassandra's default
// storage format can hold, gets no TTL.
//
// Only rows with the same replicas share a batch, which is unlogged, holds up to ten, and goes straight to
// one of those replicas. Any other batch would make that node relay rows to the whole cluster. A process
// has up to 128 rows in flight, and one delivery up to 64. Deliveries take turns batch by batch, so a
// small one does not wait for a large one.
package cassandra

import (
	"context"
	"fmt"
	"log/slog"
	"regexp"
	"strings"
	"time"

	"madang/internal/batch"
	"madang/internal/clock"
	"madang/internal/ids"
	"madang/subgraphs/timeline/rows"
)

// Store is a rows.Store in one keyspace. It is safe for concurrent use.
type Store struct {
	client      *client
	posts, home *list
	retention   retention
}

var _ rows.Store = (*Store)(nil)

var keyspacePattern = regexp.MustCompile(`^[a-z][a-z0-9_]{0,47}$`)

// Open creates and migrates the keyspace. keep is how long an entry stays in a home timeline.
func Open(ctx context.Context, settings Settings, keyspace string, keep time.Duration, now clock.Clock, log *slog.Logger) (*Store, error) {
	if !keyspacePattern.MatchString(keyspace) {
		return nil, fmt.Errorf("the Cassandra keyspace %q must be a letter and then up to 47 of a-z, 0-9 and the underscore", keyspace)
	}
	if keep <= 0 {
		return nil, fmt.Errorf("the retention of home timelines must be positive, not %s", keep)
	}
	cluster, err := settings.parse()
	if err != nil {
		return nil, err
	}
	client, err := connect(ctx, cluster, keyspace, log)
	if err != nil {
		return nil, fmt.Errorf("open keyspace %s on Cassandra at %s: %w", keyspace, strings.Join(settings.Hosts, ","), err)
	}
	writer := newWriter(client)
	return &Store{
		client:    client,
		posts:     newList(client, writer, postTables),
		home:      newList(client, writer, homeTables),
		retention: retention{keep: keep, now: now},
	}, nil
}

// Close ends the connections.
func (s *Store) Close() { s.client.session.Close() }

// Ping asks whether enough nodes answer for a read.
func (s *Store) Ping(ctx context.Context) error {
	_, err := s.posts.read(ctx, 0, rows.Range{Limit: 1})
	return err
}

// AddPosts implements rows.Store.
func (s *Store) AddPosts(ctx context.Context, entries ...rows.Entry) error {
	return s.posts.add(ctx, batch.Map(entries, func(entry rows.Entry) row {
		return row{owner: entry.Author, entry: entry, life: lifetime{row: forever, bucket: forever}}
	})...)
}

// Posts implements rows.Store.
func (s *Store) Posts(ctx context.Context, author ids.ID, wanted rows.Range) ([]rows.Entry, error) {
	return s.posts.read(ctx, author, wanted)
}

// Deliver implements rows.Store.
func (s *Store) Deliver(ctx context.Context, readers []ids.ID, entries []rows.Entry) error {
	return s.deliver(ctx, entries, func(rows.Entry) []ids.ID { return readers })
}

// DeliverOwn implements rows.Store.
func (s *Store) DeliverOwn(ctx context.Context, entries ...rows.Entry) error {
	return s.deliver(ctx, entries, rows.Entry.OwnReader)
}

func (s *Store) deliver(ctx context.Context, entries []rows.Entry, readersOf func(rows.Entry) []ids.ID) error {
	var deliveries []row
	oldest := s.retention.oldest()
	for _, entry := range entries {
		if entry.Article.ID < oldest {
			continue
		}
		life := s.retention.lifetime(entry.Article.ID)
		for _, reader := range readersOf(entry) {
			deliveries = append(deliveries, row{owner: reader, entry: entry, life: life})
		}
	}
	return s.home.add(ctx, deliveries...)
}

// Home implements rows.Store.
func (s *Store) Home(ctx context.Context, reader ids.ID, wanted rows.Range) ([]rows.Entry, error) {
	// Expired rows are tombstones until they are compacted, and a read that meets too many fails.
	wanted.Since = max(wanted.Since, s.retention.oldest())
	return s.home.read(ctx, reader, wanted)
}
