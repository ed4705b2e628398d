package timeline

import (
	"context"
	"fmt"
	"log/slog"

	"madang/contract/event"
	"madang/internal/batch"
	"madang/internal/clock"
	"madang/internal/host"
	"madang/internal/ids"
	"madang/subgraphs/timeline/cassandra"
	"madang/subgraphs/timeline/rows"
)

// claimAuthor is no user. Its list of articles holds the ID of the database that owns the keyspace,
// which so needs no table of its own, and no right to create one.
const claimAuthor ids.ID = -1

// Keyspace declares Cassandra to the site.
func Keyspace(settings Settings) *host.ExternalStore {
	return &host.ExternalStore{
		InUse: len(settings.Cassandra.Hosts) > 0,
		Flag:  "--cassandra", Server: "Cassandra", Holds: "timelines", Name: "the Cassandra keyspace " + settings.Keyspace,
		Open: func(ctx context.Context, log *slog.Logger) (host.OpenStore, error) {
			opened, err := settings.openKeyspace(ctx, clock.System, log)
			return keyspace{opened}, err
		},
	}
}

func (s Settings) openKeyspace(ctx context.Context, now clock.Clock, log *slog.Logger) (*cassandra.Store, error) {
	opened, err := cassandra.Open(ctx, s.Cassandra, s.Keyspace, s.Retention, now, log)
	if err != nil {
		return nil, fmt.Errorf("cannot use Cassandra: %w", err)
	}
	return opened, nil
}

type keyspace struct{ *cassandra.Store }

func (k keyspace) Owners(ctx context.Context) ([]ids.ID, error) {
	claims, err := k.Posts(ctx, claimAuthor, rows.Range{Limit: 2})
	return batch.Map(claims, func(claim rows.Entry) ids.ID { return claim.Article.ID }), err
}

func (k keyspace) Claim(ctx context.Context, database ids.ID) error {
	return k.AddPosts(ctx, rows.Entry{Author: claimAuthor, Article: event.ArticleRef{ID: database}})
}
